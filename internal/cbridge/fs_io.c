#include "fs_io.h"

#include "fs_calls.h"
#include "fs_system.h"

#ifdef __linux__
#include <sys/sendfile.h>
#endif

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

// One read or write. An offset of -1 is the current position.
static int transfer(int writing, uv_file file, char* base, int64_t size, int64_t offset) {
  int moved;
  do {
    uv_fs_t req;
    uv_buf_t buf = uv_buf_init(base, (unsigned)size);
    moved = (writing ? uv_fs_write : uv_fs_read)(NULL, &req, file, &buf, 1, offset, NULL);
    uv_fs_req_cleanup(&req);
  } while (moved < 0 && uvgo_fs_retry(file, moved, writing));
  return moved;
}

// libuv hides the error that ends a write early, but the next write meets it again.
static int write_all(uv_file file, char* base, int64_t size, int64_t offset, int64_t* total) {
  for (int64_t done = 0; done < size;) {
    int moved = transfer(1, file, base + done, size - done, offset < 0 ? -1 : offset + done);
    if (moved <= 0) return moved < 0 ? moved : UV_EIO;
    done += moved;
    *total += moved;
  }
  return 0;
}

int uvgo_fs_write(uvgo_job* job) {
  return write_all(job->file, job->in.base, (int64_t)job->in.size, job->offset, &job->count);
}

int uvgo_fs_read(uvgo_job* job) {
  while (job->count < job->size) {
    int64_t offset = job->offset < 0 ? -1 : job->offset + job->count;
    int moved = transfer(0, job->file, (char*)job->object + job->count, job->size - job->count, offset);
    if (moved <= 0) return moved < 0 ? moved : UV_EOF;
    job->count += moved;
    if (offset < 0) break;
  }
  return 0;
}

static int copy_range(uvgo_job* job) {
  enum { CHUNK = 64 << 10 };
  int err = uvgo_reserve(&job->out, CHUNK);
  while (err == 0 && job->count < job->size) {
    int moved = transfer(0, job->source, job->out.base, least(job->size - job->count, CHUNK), job->offset + job->count);
    if (moved <= 0) return moved;
    err = write_all(job->file, job->out.base, moved, -1, &job->count);
  }
  return err;
}

// On Windows uv_fs_sendfile is a plain copy that moves the source's position and aborts
// when it fails, so it is not used. Elsewhere it refuses some files, such as those
// opened to append. copy_range then does the rest, and reports any real error.
int uvgo_fs_sendfile(uvgo_job* job) {
#ifndef _WIN32
  while (job->count < job->size) {
    uv_fs_t req;
    size_t size = (size_t)least(job->size - job->count, 1 << 30);
    int moved = uv_fs_sendfile(NULL, &req, job->file, job->source, job->offset + job->count, size, NULL);
    uv_fs_req_cleanup(&req);
    if (moved <= 0) break;
    job->count += moved;
  }
  if (job->count == job->size) return 0;
#endif
  return copy_range(job);
}

// This calls sendfile itself. uv_fs_sendfile could fall back to reading and writing, and
// would then hold the pool thread until the socket had room.
int uvgo_fs_try_sendfile(uvgo_job* job) {
#ifdef __linux__
  off_t offset = (off_t)job->offset;
  ssize_t moved = offset == job->offset ? sendfile((int)job->object, job->file, &offset, (size_t)job->size) : 0;
  job->count = moved < 0 ? 0 : moved;
#else
  (void)job;
#endif
  return 0;
}

// Reads to the end. expected is the size that the file reports, which may be
// wrong, as in /proc and /sys.
static int read_all(uv_file file, int64_t expected, int64_t limit, uvgo_bytes* out) {
  enum { FIRST_GUESS = 8 << 10 };
  // The extra byte shows, without another read, that the file has not grown.
  int64_t room = expected > 0 ? expected + 1 : FIRST_GUESS;
  for (int64_t size = 0;;) {
    if (size == room) room = least(2 * room, limit + 1);
    if (uvgo_reserve(out, (size_t)room) < 0) return UV_ENOMEM;
    int moved = transfer(0, file, out->base + size, room - size, -1);
    if (moved <= 0) return moved;
    size += moved;
    out->size = (size_t)size;
    if (size > limit) return UV_EFBIG;
    if (size == expected) return 0;
  }
}

int uvgo_fs_read_file(uvgo_job* job) {
  uv_fs_t req;
  uv_file file = uv_fs_open(NULL, &req, job->in.base, UV_FS_O_RDONLY, 0, NULL);
  uv_fs_req_cleanup(&req);
  if (file < 0) return file;
  int err = uv_fs_fstat(NULL, &req, file, NULL);
  uint64_t type = err == 0 ? req.statbuf.st_mode & S_IFMT : 0;
  int64_t expected = type == S_IFREG ? (int64_t)req.statbuf.st_size : 0;
  uv_fs_req_cleanup(&req);
  if (type == S_IFDIR) {
    err = UV_EISDIR;
  } else {
    err = expected > job->size ? UV_EFBIG : read_all(file, expected, job->size, &job->out);
  }
  uvgo_fs_close(file);
  return err;
}
