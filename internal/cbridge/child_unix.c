//go:build unix

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "descriptors.h"
#include "child.h"
#include "sigchld.h"

// Go raises the limit on open files at start-up, and os/exec gives children the
// old one, because programs that use select need it.
static struct rlimit starting_limit;
static _Thread_local int child_gets_starting_limit;

__attribute__((constructor)) static void record_limit(void) { getrlimit(RLIMIT_NOFILE, &starting_limit); }

static void restore_limit_in_child(void) {
  if (child_gets_starting_limit) setrlimit(RLIMIT_NOFILE, &starting_limit);
}

static void add_fork_hook(void) { pthread_atfork(NULL, NULL, restore_limit_in_child); }

// Go picks one below the hard limit, so that any other value shows the program's own choice.
static int limit_was_raised_by_go(void) {
  struct rlimit now;
  return getrlimit(RLIMIT_NOFILE, &now) == 0 && now.rlim_max == starting_limit.rlim_max &&
         now.rlim_cur == now.rlim_max - 1;
}

// The child reports a failed exec through a new pipe. If that pipe's number were
// among the child's own descriptors, it would be overwritten first.
static int occupy_numbers_below(int limit, int* taken) {
  for (int count = 0;; count++) {
    taken[count] = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (taken[count] == -1) return count;
    if (taken[count] >= limit) {
      close(taken[count]);
      return count;
    }
  }
}

int uvgo_spawn_beside_go(uv_loop_t* loop, uv_process_t* process, const uv_process_options_t* options) {
  static pthread_once_t hook = PTHREAD_ONCE_INIT;
  pthread_once(&hook, add_fork_hook);
  uvgo_fill_stdio();
  int err = uvgo_share_sigchld();
  if (err < 0) return err;

  int status_flags[STDERR_FILENO + 1];
  for (int i = 0; i <= STDERR_FILENO; i++) {
    int inherited = i < options->stdio_count && (options->stdio[i].flags & UV_INHERIT_FD);
    status_flags[i] = inherited ? fcntl(options->stdio[i].data.fd, F_GETFL) : -1;
  }
  int taken[UVGO_MAX_STDIO];
  int count = occupy_numbers_below(options->stdio_count, taken);
  child_gets_starting_limit = limit_was_raised_by_go();
  err = uv_spawn(loop, process, options);
  child_gets_starting_limit = 0;
  while (count > 0) close(taken[--count]);

  // The child makes these blocking, for us too, before it finds that exec fails.
  for (int i = 0; i <= STDERR_FILENO && err < 0; i++) {
    if (status_flags[i] != -1) fcntl(options->stdio[i].data.fd, F_SETFL, status_flags[i]);
  }
  return err;
}

int uvgo_process_reaped(uintptr_t process) {
  siginfo_t info;
  return waitid(P_PID, ((uv_process_t*)process)->pid, &info, WEXITED | WNOHANG | WNOWAIT) == -1 && errno == ECHILD;
}
