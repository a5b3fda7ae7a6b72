//go:build unix

// uv_listen is not used here. When descriptors run out it silently drops every waiting
// connection, or else spins, and it cannot be paused. So a poll handle watches the
// stream's socket. After a failure it stops for a short time, a "rest", while the
// connections wait in the backlog.

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "adopt.h"
#include "handle.h"
#include "listener.h"
#include "pipe.h"

enum {
  MOST_ACCEPTS_AT_ONCE = 32,  // so that a crowd cannot starve the loop
  LONGEST_REST_MS = 32,
};

typedef struct {
  uv_poll_t poll;
  uv_timer_t rest;
  uv_stream_t* stream;
  int socket;
  int accepted;  // the connection that is being announced, or -1
  unsigned rest_ms;
  int paused;
} listener;

// Returns a connection's descriptor, or an error code.
static int take_connection(int socket) {
  int fd;
  do {
#if defined(SOCK_CLOEXEC) && !defined(__APPLE__)
    fd = accept4(socket, NULL, NULL, SOCK_CLOEXEC);
#else
    fd = accept(socket, NULL, NULL);
    if (fd != -1) fcntl(fd, F_SETFD, FD_CLOEXEC);
#endif
  } while (fd == -1 && (errno == EINTR || errno == ECONNABORTED));
  return fd == -1 ? uv_translate_sys_error(errno) : fd;
}

static void announce(listener* l, int status) {
  uvgo_deliver(l->stream->loop, UVGO_ID(l->stream), UVGO_CONNECTION, status, NULL);
}

static void on_readable(uv_poll_t* poll, int status, int events);

static void on_rested(uv_timer_t* rest) { uv_poll_start(&((listener*)rest->data)->poll, UV_READABLE, on_readable); }

static void start_rest(listener* l) {
  uv_poll_stop(&l->poll);
  uv_timer_start(&l->rest, on_rested, l->rest_ms, 0);
  if (l->rest_ms < LONGEST_REST_MS) l->rest_ms *= 2;
}

static void on_readable(uv_poll_t* poll, int status, int events) {
  (void)events;
  listener* l = poll->data;
  if (status < 0) start_rest(l);  // libuv has stopped the handle, and accept tells why
  for (int taken = 0; taken < MOST_ACCEPTS_AT_ONCE && !l->paused && !uv_is_closing((uv_handle_t*)poll); taken++) {
    int result = take_connection(l->socket);
    if (result < 0) {
      // Linux says EMFILE even if nobody waits, so only the first try counts.
      if (result == UV_EAGAIN || taken > 0) return;
      start_rest(l);
      announce(l, result);
      return;
    }
    l->rest_ms = 1;
    l->accepted = result;
    announce(l, 0);
    if (l->accepted != -1) close(l->accepted);
    l->accepted = -1;
  }
}

int uvgo_listen(uintptr_t address, int backlog, uintptr_t* out) {
  uv_stream_t* stream = (uv_stream_t*)address;
  uv_os_fd_t socket;
  int err = uv_fileno((uv_handle_t*)stream, &socket);
  if (err < 0) return err;
  if (listen(socket, backlog) == -1) return uv_translate_sys_error(errno);

  listener* l = malloc(sizeof *l);
  if (l == NULL) return UV_ENOMEM;
  *l = (listener){.stream = stream, .socket = socket, .accepted = -1, .rest_ms = 1};
  err = uv_poll_init(stream->loop, &l->poll, socket);
  if (err < 0) {
    free(l);
    return err;
  }
  uv_timer_init(stream->loop, &l->rest);
  l->poll.data = l->rest.data = l;
  uv_poll_start(&l->poll, UV_READABLE, on_readable);  // cannot fail: nothing else watches the socket
  *out = (uintptr_t)l;
  return 0;
}

int uvgo_accept(uintptr_t address, uintptr_t client) {
  listener* l = (listener*)address;
  uintptr_t descriptor = (uintptr_t)l->accepted;
  l->accepted = -1;
  return l->stream->type == UV_TCP ? uvgo_tcp_open(client, descriptor) : uvgo_pipe_open(client, descriptor);
}

void uvgo_listener_set_ref(uintptr_t address, int ref) {
  listener* l = (listener*)address;
  uvgo_set_ref((uintptr_t)&l->poll, ref);
  uvgo_set_ref((uintptr_t)&l->rest, ref);
}

// While paused, the timer is set never to fire, so that the listener still keeps the
// loop alive.
void uvgo_listener_set_paused(uintptr_t address, int paused) {
  listener* l = (listener*)address;
  l->paused = paused;
  if (paused) {
    uv_poll_stop(&l->poll);
    uv_timer_start(&l->rest, on_rested, UINT64_MAX, 0);
  } else {
    uv_timer_stop(&l->rest);
    on_rested(&l->rest);
  }
}

// Whichever of the two handles closes last frees them both.
static void on_closed(uv_handle_t* handle) {
  listener* l = handle->data;
  handle->data = NULL;
  if (l->poll.data == NULL && l->rest.data == NULL) free(l);
}

void uvgo_listener_close(uintptr_t address) {
  listener* l = (listener*)address;
  uv_close((uv_handle_t*)&l->poll, on_closed);
  uv_close((uv_handle_t*)&l->rest, on_closed);
}
