#include "tty.h"

#include <string.h>

#include "adopt.h"
#include "descriptors.h"

// A Windows console keeps the buffer while another thread waits for a line, so a
// terminal cannot borrow the loop's.
typedef struct {
  uv_tty_t uv;
  char buffer[8192];
} terminal;

static void lend_own_buffer(uv_handle_t* handle, size_t suggested, uv_buf_t* buf) {
  (void)suggested;
  terminal* t = (terminal*)handle;
  *buf = uv_buf_init(t->buffer, sizeof t->buffer);
}

static void on_read(uv_stream_t* stream, ssize_t count, const uv_buf_t* buf) {
  if (count > 0) memcpy(((uvgo_loop*)stream->loop)->read_buffer, buf->base, (size_t)count);
  if (count != 0) uvgo_deliver(stream->loop, UVGO_ID(stream), UVGO_READ, count, NULL);
}

int uvgo_tty_read_start(uv_stream_t* tty) { return uv_read_start(tty, lend_own_buffer, on_read); }

int uvgo_tty_new(uintptr_t loop, uintptr_t id, uintptr_t descriptor, uintptr_t* out) {
  uv_file file = uvgo_descriptor_to_file(descriptor);
  if (file < 0) return file;
  terminal* t = uvgo_new(sizeof *t, id);
  uvgo_fill_stdio();
  int err = t == NULL ? UV_ENOMEM : uv_tty_init((uv_loop_t*)loop, &t->uv, file, 0);
  if (err < 0) {
    free(t);
    uvgo_close_uv_file(file);
    return err;
  }
  // On Unix libuv opens the terminal anew if it can, and forgets ours.
  uintptr_t used;
  if (uvgo_fileno((uintptr_t)t, &used) == 0 && used != descriptor) uvgo_close_uv_file(file);
  *out = (uintptr_t)t;
  return 0;
}

int uvgo_tty_is_master(uintptr_t descriptor) {
#ifdef _WIN32
  (void)descriptor;
  return 0;
#else
  return ptsname((int)descriptor) != NULL;
#endif
}

int uvgo_tty_set_mode(uintptr_t tty, int mode) { return uv_tty_set_mode((uv_tty_t*)tty, (uv_tty_mode_t)mode); }

int uvgo_tty_size(uintptr_t tty, int* width, int* height) { return uv_tty_get_winsize((uv_tty_t*)tty, width, height); }
