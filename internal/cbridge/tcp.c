#include "tcp.h"

#include <errno.h>

#include "descriptors.h"
#include "handle.h"
#include "newer.h"
#include "stream.h"

// UV_TCP_REUSEPORT, which headers before 1.49 lack and a newer library honours.
enum { REUSE_PORT = 2 };

// Where the headers lack these options, Windows has them all the same, and any
// other system refuses the number.
#ifndef TCP_KEEPCNT
#ifdef _WIN32
enum { TCP_KEEPCNT = 16, TCP_KEEPINTVL = 17 };
#else
enum { TCP_KEEPCNT = -1, TCP_KEEPINTVL = -1 };
#endif
#endif

int uvgo_tcp_new(uintptr_t loop, uintptr_t id, uintptr_t* out) {
  uv_tcp_t* tcp = uvgo_new(sizeof *tcp, id);
  if (tcp == NULL) return UV_ENOMEM;
  uvgo_before_stream_init((uv_loop_t*)loop);
  return uvgo_handle_made(tcp, uv_tcp_init((uv_loop_t*)loop, tcp), out);
}

int uvgo_tcp_bind(uintptr_t tcp, uvgo_address address, int ipv6_only, int reuse_port) {
  struct sockaddr_storage storage;
  unsigned flags = (ipv6_only ? UV_TCP_IPV6ONLY : 0) | (reuse_port ? REUSE_PORT : 0);
  int err = uv_tcp_bind((uv_tcp_t*)tcp, uvgo_to_sockaddr(&address, &storage), flags);
  // libuv holds EADDRINUSE back until the next call that needs the address.
  return err < 0 ? err : uvgo_tcp_address(tcp, 0, &address);
}

int uvgo_tcp_connect(uintptr_t tcp, uintptr_t id, uvgo_address address) {
  struct sockaddr_storage storage;
  uv_connect_t* request = uvgo_new(sizeof *request, id);
  if (request == NULL) return UV_ENOMEM;
  int err = uv_tcp_connect(request, (uv_tcp_t*)tcp, uvgo_to_sockaddr(&address, &storage), uvgo_on_connected);
  if (err < 0) free(request);
  return err;
}

int uvgo_tcp_address(uintptr_t tcp, int remote, uvgo_address* out) {
  struct sockaddr_storage storage;
  int size = sizeof storage;
  int err = (remote ? uv_tcp_getpeername : uv_tcp_getsockname)((uv_tcp_t*)tcp, (struct sockaddr*)&storage, &size);
  if (err == 0) uvgo_from_sockaddr((struct sockaddr*)&storage, out);
  return err;
}

int uvgo_tcp_descriptor(uintptr_t handle) {
  uv_os_fd_t fd;
  if (((uv_handle_t*)handle)->type != UV_TCP || uv_fileno((uv_handle_t*)handle, &fd) < 0) return -1;
  return (int)(intptr_t)fd;
}

int uvgo_tcp_nodelay(uintptr_t tcp, int on) { return uv_tcp_nodelay((uv_tcp_t*)tcp, on); }

int uvgo_tcp_keepalive(uintptr_t tcp, int on, unsigned delay) { return uv_tcp_keepalive((uv_tcp_t*)tcp, on, delay); }

static int set_tcp_option(uv_tcp_t* tcp, int option, unsigned value) {
  uv_os_fd_t fd;
  int err = uv_fileno((uv_handle_t*)tcp, &fd);
  if (err < 0 || setsockopt((uv_os_sock_t)fd, IPPROTO_TCP, option, (char*)&value, sizeof value) == 0) return err;
#ifdef _WIN32
  return uv_translate_sys_error(WSAGetLastError());
#else
  return uv_translate_sys_error(errno);
#endif
}

int uvgo_tcp_keepalive_probes(uintptr_t tcp, unsigned delay, unsigned interval, unsigned count) {
  typedef int (*keepalive_ex)(uv_tcp_t*, int, unsigned, unsigned, unsigned);
  keepalive_ex set = (keepalive_ex)UVGO_SINCE_52(uv_tcp_keepalive_ex);
  if (set != NULL) return set((uv_tcp_t*)tcp, 1, delay, interval, count);
  int err = uv_tcp_keepalive((uv_tcp_t*)tcp, 1, delay);
  if (err == 0) err = set_tcp_option((uv_tcp_t*)tcp, TCP_KEEPINTVL, interval);
  if (err == 0) err = set_tcp_option((uv_tcp_t*)tcp, TCP_KEEPCNT, count);
  return err;
}

int uvgo_tcp_simultaneous_accepts(uintptr_t tcp, int on) { return uv_tcp_simultaneous_accepts((uv_tcp_t*)tcp, on); }

int uvgo_tcp_close_reset(uintptr_t tcp) {
  int stray = uvgo_stray_stdio((uv_handle_t*)tcp);
  int err = uv_tcp_close_reset((uv_tcp_t*)tcp, uvgo_on_closed);
  if (err == 0 && stray != -1) uvgo_vacate_stdio(stray);
  return err;
}
