// An echo server in plain C, as fast as libuv allows: one shared read buffer,
// and a write request only when the socket does not take a reply at once.
// Given an argument, it sends that in reply to each read, and parses nothing.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

static char buffer[65536];
static uv_buf_t fixed_reply;

static void lend(uv_handle_t* handle, size_t suggested, uv_buf_t* buf) {
  (void)handle;
  (void)suggested;
  *buf = uv_buf_init(buffer, sizeof buffer);
}

static void on_closed(uv_handle_t* handle) { free(handle); }

static void on_written(uv_write_t* request, int status) {
  (void)status;
  free(request);
}

static void on_read(uv_stream_t* conn, ssize_t count, const uv_buf_t* buf) {
  if (count == 0) return;
  if (count < 0) {
    uv_close((uv_handle_t*)conn, on_closed);
    return;
  }
  uv_buf_t reply = fixed_reply.base ? fixed_reply : uv_buf_init(buf->base, (unsigned)count);
  int sent = uv_try_write(conn, &reply, 1);
  if (sent < 0) sent = 0;
  size_t rest = reply.len - (size_t)sent;
  if (rest == 0) return;
  uv_write_t* request = malloc(sizeof *request + rest);
  reply = uv_buf_init(memcpy(request + 1, reply.base + sent, rest), (unsigned)rest);
  if (uv_write(request, conn, &reply, 1, on_written) < 0) free(request);
}

static void on_connection(uv_stream_t* listener, int status) {
  if (status < 0) return;
  uv_tcp_t* conn = malloc(sizeof *conn);
  uv_tcp_init(listener->loop, conn);
  uv_accept(listener, (uv_stream_t*)conn);
  uv_tcp_nodelay(conn, 1);
  uv_read_start((uv_stream_t*)conn, lend, on_read);
}

int main(int argc, char** argv) {
  if (argc > 1) fixed_reply = uv_buf_init(argv[1], (unsigned)strlen(argv[1]));
  uv_tcp_t listener;
  struct sockaddr_in addr;
  int size = sizeof addr;
  uv_ip4_addr("127.0.0.1", 0, &addr);
  uv_tcp_init(uv_default_loop(), &listener);
  uv_tcp_bind(&listener, (struct sockaddr*)&addr, 0);
  int err = uv_listen((uv_stream_t*)&listener, SOMAXCONN, on_connection);
  if (err < 0) {
    fprintf(stderr, "listen: %s\n", uv_strerror(err));
    return 1;
  }
  uv_tcp_getsockname(&listener, (struct sockaddr*)&addr, &size);
  printf("listening on 127.0.0.1:%d\n", ntohs(addr.sin_port));
  fflush(stdout);
  return uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
