#include "readable.h"

#ifdef UVGO_READS_DIRECTLY
#include <sys/eventfd.h>
#include <unistd.h>

enum { MOST_READABLE = 64 };

struct uvgo_readable {
  uv_poll_t carrier;  // first, so that the handle is also the whole. It is never started.
  int fd;             // a poll handle must have one
  int count;
  uintptr_t ids[MOST_READABLE];
};

void uvgo_read_noted(uv_loop_t* loop) {
  uvgo_readable* readable = ((uvgo_loop*)loop)->readable;
  if (readable == NULL || readable->count == 0) return;
  int count = readable->count;
  readable->count = 0;
  uvgo_deliver(loop, 0, UVGO_READABLE, count, readable->ids);
}

static void deliver(uv_poll_t* carrier, int status, int events) {
  (void)status, (void)events;
  uvgo_read_noted(carrier->loop);
}

void uvgo_readable_open(uvgo_loop* loop) {
  uvgo_readable* readable = uvgo_knows_pending_queue() ? calloc(1, sizeof *readable) : NULL;
  if (readable == NULL) return;
  readable->fd = eventfd(0, EFD_CLOEXEC);
  if (readable->fd != -1 && uv_poll_init(&loop->uv, &readable->carrier, readable->fd) == 0) {
    loop->readable = readable;
    return;
  }
  if (readable->fd != -1) close(readable->fd);
  free(readable);
}

static void on_closed(uv_handle_t* carrier) {
  close(((uvgo_readable*)carrier)->fd);
  free(carrier);
}

void uvgo_readable_close(uvgo_loop* loop) {
  if (loop->readable != NULL) uv_close((uv_handle_t*)loop->readable, on_closed);
  loop->readable = NULL;
}

// libuv must do the reading itself in three cases. The first is while a write is queued:
// a socket reports an error only once, and libuv gives it to the read before the write
// can take it. The second is after a shutdown, when libuv reports the end along with the
// last data. The third is descriptor 0, which package uv takes to mean none.
int uvgo_go_reads(uv_stream_t* stream) {
  uv_os_fd_t fd;
  return ((uvgo_loop*)stream->loop)->readable != NULL && stream->type == UV_TCP && stream->write_queue_size == 0 &&
         uv_is_writable(stream) && uv_fileno((uv_handle_t*)stream, &fd) == 0 && fd > 0;
}

void uvgo_note_readable(uv_stream_t* stream) {
  uvgo_readable* readable = ((uvgo_loop*)stream->loop)->readable;
  readable->ids[readable->count++] = UVGO_ID(stream);
  if (readable->count == MOST_READABLE) {
    uvgo_read_noted(stream->loop);
  } else {
    uvgo_call_after_poll(&readable->carrier, deliver);
  }
}
#endif
