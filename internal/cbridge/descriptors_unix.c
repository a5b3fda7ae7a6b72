//go:build unix

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "descriptors.h"

void uvgo_fill_stdio(void) {
  for (int fd = 0; fd <= STDERR_FILENO; fd++) {
    if (fcntl(fd, F_GETFD) != -1) continue;
    int null = open("/dev/null", O_RDWR);
    if (null > STDERR_FILENO) close(null);  // another thread took the slot
  }
}

int uvgo_check_free_fds(int count) {
  if (count == 0) return 0;
  int fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
  if (fd == -1) return errno == EMFILE || errno == ENFILE ? uv_translate_sys_error(errno) : 0;
  int err = uvgo_check_free_fds(count - 1);
  close(fd);
  return err;
}

// A loop opens at most a poller, an io_uring, a wake-up descriptor and two signal pipes.
int uvgo_check_fds_for_loop(void) { return uvgo_check_free_fds(8); }

void uvgo_make_shared_fds(void) {
  uvgo_fill_stdio();
  uv_loop_t first;
  if (uvgo_check_fds_for_loop() == 0 && uv_loop_init(&first) == 0) uv_loop_close(&first);
}

int uvgo_stray_stdio(uv_handle_t* handle) {
  uv_os_fd_t fd;
  if (handle->type != UV_TCP && handle->type != UV_NAMED_PIPE) return -1;
  return uv_fileno(handle, &fd) == 0 && fd <= STDERR_FILENO ? fd : -1;
}

void uvgo_vacate_stdio(int fd) {
  close(fd);
  uvgo_fill_stdio();
}

void uvgo_before_stream_init(uv_loop_t* uv) {
  uvgo_loop* loop = (uvgo_loop*)uv;
  if (loop->has_spare_fd) return;
  uvgo_fill_stdio();
  loop->has_spare_fd = uvgo_check_free_fds(1) == 0;
}
