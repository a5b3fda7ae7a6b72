#include "stream.h"

#include "pipe.h"
#include "readable.h"
#include "tty.h"

static void finish(uv_stream_t* stream, uv_req_t* request, int status) {
  uintptr_t id = UVGO_ID(request);
  free(request);
  uvgo_deliver(stream->loop, id, UVGO_DONE, status, NULL);
}

void uvgo_on_connected(uv_connect_t* request, int status) { finish(request->handle, (uv_req_t*)request, status); }
static void on_written(uv_write_t* request, int status) { finish(request->handle, (uv_req_t*)request, status); }
static void on_shut(uv_shutdown_t* request, int status) { finish(request->handle, (uv_req_t*)request, status); }

// Without a buffer libuv does not read, and reports UV_ENOBUFS.
static void on_alloc(uv_handle_t* stream, size_t suggested, uv_buf_t* buf) {
  if (!uvgo_go_reads((uv_stream_t*)stream)) uvgo_lend_read_buffer(stream, suggested, buf);
}

static void on_read(uv_stream_t* stream, ssize_t count, const uv_buf_t* buf) {
  if (count == UV_ENOBUFS && uvgo_go_reads(stream)) {
    uvgo_note_readable(stream);
    return;
  }
  // After a short read and a hang-up, libuv assumes the end and passes no buffer.
  // But a read also stops short at each message that carries a descriptor.
  int assumed_end = count == UV_EOF && buf->base == NULL;
  if (assumed_end && uvgo_pipe_has_unread(stream) && uvgo_read_start((uintptr_t)stream) == 0) return;
  if (count != 0) uvgo_deliver(stream->loop, UVGO_ID(stream), UVGO_READ, count, NULL);
}

int uvgo_read_start(uintptr_t address) {
  uv_stream_t* stream = (uv_stream_t*)address;
  return stream->type == UV_TTY ? uvgo_tty_read_start(stream) : uv_read_start(stream, on_alloc, on_read);
}

int uvgo_is_readable(uintptr_t stream) { return uv_is_readable((uv_stream_t*)stream); }

int uvgo_is_writable(uintptr_t stream) { return uv_is_writable((uv_stream_t*)stream); }

int uvgo_read_stop(uintptr_t stream) { return uv_read_stop((uv_stream_t*)stream); }

int uvgo_try_write(uintptr_t stream, char* base, size_t size) {
  uv_buf_t buf = uv_buf_init(base, (unsigned)size);
  return uv_try_write((uv_stream_t*)stream, &buf, 1);
}

int uvgo_try_writev(uintptr_t stream, uvgo_vector* vectors, unsigned count) {
  uv_buf_t bufs[count];
  for (unsigned i = 0; i < count; i++) bufs[i] = uv_buf_init(vectors[i].base, (unsigned)vectors[i].size);
  return uv_try_write((uv_stream_t*)stream, bufs, count);
}

// A write request and its bytes are one block, the request first.
char* uvgo_write_new(size_t size) {
  uv_write_t* request = malloc(sizeof *request + size + 1);
  return request == NULL ? NULL : (char*)(request + 1);
}

int uvgo_write(uintptr_t stream, uintptr_t id, char* bytes, size_t size, uintptr_t passed) {
  uv_write_t* request = (uv_write_t*)bytes - 1;
  request->data = (void*)id;
  uv_buf_t buf = uv_buf_init(bytes, (unsigned)size);
  int err = passed == 0 ? uv_write(request, (uv_stream_t*)stream, &buf, 1, on_written)
                        : uv_write2(request, (uv_stream_t*)stream, &buf, 1, (uv_stream_t*)passed, on_written);
  if (err < 0) free(request);
  return err;
}

int uvgo_shutdown(uintptr_t stream, uintptr_t id) {
  uv_shutdown_t* request = uvgo_new(sizeof *request, id);
  if (request == NULL) return UV_ENOMEM;
  int err = uv_shutdown(request, (uv_stream_t*)stream, on_shut);
  if (err < 0) free(request);
  return err;
}

size_t uvgo_write_queue_size(uintptr_t stream) { return uv_stream_get_write_queue_size((uv_stream_t*)stream); }
