//go:build unix

#include <string.h>
#include <sys/ioctl.h>
#ifdef __sun
#include <sys/filio.h>
#include <unistd.h>
#endif

#include "adopt.h"
#include "handle.h"
#include "pipe.h"

int uvgo_pipe_open(uintptr_t pipe, uintptr_t descriptor) {
  int err = uv_pipe_open((uv_pipe_t*)pipe, (int)descriptor);
  if (err < 0) uvgo_descriptor_close(descriptor);
  return err;
}

int uvgo_pipe_has_unread(uv_stream_t* stream) {
  uv_os_fd_t fd;
  int count;
  return stream->type == UV_NAMED_PIPE && uv_fileno((uv_handle_t*)stream, &fd) == 0 &&
         ioctl(fd, FIONREAD, &count) == 0 && count > 0;
}

// libuv looks at the handle to send only when the write's turn comes, and the user may
// have closed it by then. So libuv is given a carrier instead: a handle of our own,
// never polled, on a duplicate of the descriptor.
typedef struct {
  uv_pipe_t carrier;  // first, so that discarding it frees the whole
  uv_write_t request;
  char bytes[];
} parcel;

static void on_sent(uv_write_t* request, int status) {
  uvgo_discard((uv_handle_t*)((char*)request - offsetof(parcel, request)));
  uvgo_deliver(request->handle->loop, UVGO_ID(request), UVGO_DONE, status, NULL);
}

int uvgo_pipe_write_handle(uintptr_t pipe, uintptr_t id, const char* bytes, size_t size, uintptr_t passed) {
  uv_stream_t* stream = (uv_stream_t*)pipe;
  parcel* p = calloc(1, sizeof *p + size);
  if (p == NULL) return UV_ENOMEM;
  uv_pipe_init(stream->loop, &p->carrier, 0);
  p->request.data = (void*)id;
  uv_buf_t buf = uv_buf_init(memcpy(p->bytes, bytes, size), (unsigned)size);

  uintptr_t descriptor;
  int err = uvgo_fileno(passed, &descriptor);
  if (err == 0) err = uvgo_descriptor_dup(descriptor, &descriptor);
  if (err == 0) err = uvgo_pipe_open((uintptr_t)&p->carrier, descriptor);
  if (err == 0) err = uv_write2(&p->request, stream, &buf, 1, (uv_stream_t*)&p->carrier, on_sent);
  if (err < 0) uvgo_discard((uv_handle_t*)&p->carrier);
  return err;
}

// uv_accept would trust the sender: it neither checks that the descriptor can be
// polled nor makes it non-blocking.
int uvgo_pipe_take_pending(uintptr_t pipe, uintptr_t* out) {
  uv_stream_t* stream = (uv_stream_t*)pipe;
  uv_pipe_t* carrier = calloc(1, sizeof *carrier);
  if (carrier == NULL) return UV_ENOMEM;
  uv_pipe_init(stream->loop, carrier, 0);
  int err = uv_accept(stream, (uv_stream_t*)carrier);
  if (err == 0) err = uvgo_fileno((uintptr_t)carrier, out);
  if (err == 0) err = uvgo_descriptor_dup(*out, out);
  uvgo_discard((uv_handle_t*)carrier);
  return err;
}
