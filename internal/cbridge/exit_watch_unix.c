//go:build unix

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

#include "exit_watch.h"
#include "handle.h"

int uvgo_open_pidfd(int pid) {
#ifdef SYS_pidfd_open
  int fd = (int)syscall(SYS_pidfd_open, pid, 0);
  return fd == -1 ? -errno : fd;
#else
  (void)pid;
  return UV_ENOSYS;
#endif
}

int uvgo_is_child(int pid, int wait) {
  siginfo_t info;
  while (waitid(P_PID, (id_t)pid, &info, WEXITED | WNOWAIT | (wait ? 0 : WNOHANG)) == -1) {
    if (errno != EINTR) return 0;
  }
  return 1;
}

struct uvgo_exit_watch {
  uv_poll_t poll;  // first, so that the handle is also the whole
  uvgo_exit_watch* next;
  int is_queued;
};

// A callback may close a watch that is still in the queue, but its memory lasts until
// the closing phase.
static void report_exits(uv_check_t* check) {
  uvgo_loop* loop = (uvgo_loop*)check->loop;
  uv_check_stop(check);
  while (loop->first_exit != NULL) {
    uvgo_exit_watch* watch = loop->first_exit;
    loop->first_exit = watch->next;
    watch->is_queued = 0;
    uvgo_deliver(&loop->uv, UVGO_ID(&watch->poll), UVGO_FIRED, 0, NULL);
  }
}

// An exit must not overtake the child's output, which may come later in the same poll.
// So it is reported from a check handle. libuv runs the most recently started of those
// first, so the exit precedes immediates.
static void queue_exit(uv_poll_t* poll, int status, int events) {
  (void)status, (void)events;
  uvgo_loop* loop = (uvgo_loop*)poll->loop;
  uvgo_exit_watch* watch = (uvgo_exit_watch*)poll;
  if (watch->is_queued) return;
  watch->is_queued = 1;
  watch->next = NULL;
  *(loop->first_exit == NULL ? &loop->first_exit : &loop->last_exit->next) = watch;
  loop->last_exit = watch;
  uv_check_start(&loop->exits, report_exits);
}

int uvgo_exit_watch_new(uintptr_t loop, uintptr_t id, int fd, uintptr_t* out) {
  uvgo_exit_watch* watch = uvgo_new(sizeof *watch, id);
  if (watch == NULL) return UV_ENOMEM;
  int err = uv_poll_init((uv_loop_t*)loop, &watch->poll, fd);
  if (err == 0) uv_poll_start(&watch->poll, UV_READABLE, queue_exit);  // fails only if fd is watched already
  return uvgo_handle_made(watch, err, out);
}

void uvgo_exit_watch_discard(uintptr_t watch) { uvgo_discard((uv_handle_t*)watch); }
