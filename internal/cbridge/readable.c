#include "readable.h"

#ifdef UVGO_READS_DIRECTLY
#include <sys/eventfd.h>
#include <unistd.h>

// The link of a libuv queue, whose type differs between its versions.
typedef struct __attribute__((may_alias)) link {
  struct link *next, *previous;
} queue_link;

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

// libuv has no public hook between the poll and the pending callbacks, and the check
// phase would be too late for the writes and shutdowns that a read callback starts.
// So the carrier becomes the first pending callback.
static void deliver_after_poll(uv_poll_t* carrier) {
  queue_link* head = (queue_link*)&carrier->loop->pending_queue;
  queue_link* own = (queue_link*)&carrier->io_watcher.pending_queue;
  if (own->next != own) return;
  *own = (queue_link){head->next, head};
  head->next->previous = own;
  head->next = own;
}

void uvgo_readable_open(uvgo_loop* loop) {
  uvgo_readable* readable = uvgo_knows_library() ? calloc(1, sizeof *readable) : NULL;
  if (readable == NULL) return;
  readable->fd = eventfd(0, EFD_CLOEXEC);
  if (readable->fd != -1 && uv_poll_init(&loop->uv, &readable->carrier, readable->fd) == 0) {
    readable->carrier.poll_cb = deliver;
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

// A socket reports an error once, and libuv gives it to the read ahead of a write
// that waits. After a shutdown it reports the end along with the last data. And to
// package uv, descriptor 0 means none.
int uvgo_go_reads(uv_stream_t* stream) {
  return ((uvgo_loop*)stream->loop)->readable != NULL && stream->type == UV_TCP && stream->write_queue_size == 0 &&
         uv_is_writable(stream) && stream->io_watcher.fd > 0;
}

void uvgo_note_readable(uv_stream_t* stream) {
  uvgo_readable* readable = ((uvgo_loop*)stream->loop)->readable;
  readable->ids[readable->count++] = UVGO_ID(stream);
  if (readable->count == MOST_READABLE) {
    uvgo_read_noted(stream->loop);
  } else {
    deliver_after_poll(&readable->carrier);
  }
}
#endif
