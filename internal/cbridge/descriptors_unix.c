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

int uvgo_check_fds_for_loop(void) {
  // A poller, a ring, a wake-up and two signal pipes, at the most.
  int fds[8];
  int opened = 0;
  int err = 0;
  while (opened < 8 && err == 0) {
    fds[opened] = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (fds[opened] != -1) {
      opened++;
    } else {
      err = errno == ENFILE ? UV_ENFILE : UV_EMFILE;
    }
  }
  while (opened > 0) close(fds[--opened]);
  return err;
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

static int open_placeholder(void) {
  uvgo_fill_stdio();
  return open("/dev/null", O_RDONLY | O_CLOEXEC);
}

void uvgo_restore_spare_fd(uvgo_loop* loop) {
  if (loop->uv.emfile_fd == -1) {
    loop->uv.emfile_fd = loop->reserve_fd;
    loop->reserve_fd = -1;
  }
  if (loop->reserve_fd == -1) loop->reserve_fd = open_placeholder();
}

void uvgo_drop_reserve_fd(uvgo_loop* loop) {
  if (loop->reserve_fd != -1) close(loop->reserve_fd);
}

void uvgo_park_listener(uv_stream_t* server) {
  uvgo_loop* loop = (uvgo_loop*)server->loop;
  // A C library's callback could reach Go while the descriptor is hidden.
  if (uv_version() >= 0x012d00 || loop->is_exposed || uv_is_closing((uv_handle_t*)server)) return;
  loop->parked = server;
  loop->parked_fd = server->io_watcher.fd;
  server->io_watcher.fd = -1;
}

void uvgo_before_stream_init(uv_loop_t* loop) {
  if (loop->emfile_fd == -1) uvgo_fill_stdio();
}
