//go:build unix

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/epoll.h>
#endif

#include "adopt.h"

int uvgo_descriptor_dup(uintptr_t descriptor, uintptr_t* out) {
  int fd = fcntl((int)descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (fd == -1) return -errno;
  *out = (uintptr_t)fd;
  return 0;
}

void uvgo_descriptor_close(uintptr_t descriptor) { close((int)descriptor); }

int uvgo_descriptor_kind(uintptr_t descriptor) { return uv_guess_handle((int)descriptor); }

int uvgo_descriptor_check_pollable(uintptr_t descriptor) {
#ifdef __linux__
  int scratch = epoll_create1(EPOLL_CLOEXEC);
  if (scratch == -1) return -errno;
  struct epoll_event event = {.events = EPOLLIN};
  int err = epoll_ctl(scratch, EPOLL_CTL_ADD, (int)descriptor, &event) == 0 ? 0 : -errno;
  close(scratch);
  return err;
#else
  (void)descriptor;
  return 0;
#endif
}

int uvgo_descriptor_inherited(int number, uintptr_t* out) {
  // Go and libuv mark all that they open close-on-exec, so an unmarked
  // descriptor is not one of theirs.
  int flags = fcntl(number, F_GETFD);
  if (flags == -1 || (flags & FD_CLOEXEC)) return UV_EBADF;
  if (fcntl(number, F_SETFD, flags | FD_CLOEXEC) == -1) return -errno;
  *out = (uintptr_t)number;
  return 0;
}

int uvgo_descriptor_to_file(uintptr_t descriptor) { return (int)descriptor; }

int uvgo_descriptor_from_file(uv_file file, uintptr_t* out) {
  *out = (uintptr_t)file;
  return 0;
}
