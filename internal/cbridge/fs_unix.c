//go:build unix

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "descriptors.h"
#include "fs_system.h"

int uvgo_fs_adopt(uintptr_t descriptor) {
  int copy = fcntl((int)descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  return copy == -1 ? uv_translate_sys_error(errno) : copy;
}

int uvgo_fs_appends(uv_file file) { return fcntl(file, F_GETFL) & O_APPEND; }

int uvgo_fs_check(const uvgo_job* job) {
  (void)job;
  return 0;
}

int uvgo_fs_settle(uvgo_job* job, int status) {
  int opens = job->op == UVGO_OP_OPEN || job->op == UVGO_OP_MKSTEMP;
  if (!opens || status < 0 || status > STDERR_FILENO) return status;
  // The file has got the number of a closed standard stream, where it would
  // receive what the program prints. Move it.
  int moved = uvgo_fs_adopt((uintptr_t)status);
  uvgo_vacate_stdio(status);
  return moved;
}

int uvgo_fs_retry(uv_file file, int err, int writing) {
  if (err != UV_EAGAIN) return err == UV_EINTR;
  struct pollfd wanted = {.fd = file, .events = writing ? POLLOUT : POLLIN};
  return poll(&wanted, 1, -1) > 0 || errno == EINTR;
}
