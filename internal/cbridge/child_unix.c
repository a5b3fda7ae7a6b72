//go:build unix

// Neither posix_spawn nor Go's ForkExec can stand in for this file. The first cannot
// set the user or a limit, and the second passes ignored and blocked signals on.

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "descriptors.h"

#ifdef __linux__
#include <sys/prctl.h>
#include <sys/syscall.h>

// These go straight to the kernel. The C library's versions change the user of every
// thread that they know of, and after vfork those are the parent's threads.
#ifdef SYS_setuid32
#define setgroups(count, list) syscall(SYS_setgroups32, count, list)
#define setgid(id) syscall(SYS_setgid32, id)
#define setuid(id) syscall(SYS_setuid32, id)
#else
#define setgroups(count, list) syscall(SYS_setgroups, count, list)
#define setgid(id) syscall(SYS_setgid, id)
#define setuid(id) syscall(SYS_setuid, id)
#endif

// When a child changes its user, Linux forbids core dumps of its memory, which after
// vfork is the parent's too. These two save and restore that setting.
static int dumpable(void) { return prctl(PR_GET_DUMPABLE); }

static void restore_dumpable(int before) {
  if (dumpable() != before) prctl(PR_SET_DUMPABLE, (unsigned long)before);
}
#else
static int dumpable(void) { return 0; }
static void restore_dumpable(int before) { (void)before; }
#endif

#ifdef __APPLE__
#define vfork fork  // macOS has withdrawn vfork
#endif

// Go raises the limit on open files at start-up, and os/exec gives children the
// old one, because programs that use select need it.
static struct rlimit starting_limit;

__attribute__((constructor)) static void record_limit(void) { getrlimit(RLIMIT_NOFILE, &starting_limit); }

// The functions from here to become_program run in the child, in the parent's memory.
// They must not allocate or lock.

static _Noreturn void fail(int report) {
  int code = -errno;
  while (write(report, &code, sizeof code) == -1 && errno == EINTR) {
  }
  _exit(127);
}

// Returns a copy of fd that none of the child's count descriptors will overwrite.
static int out_of_the_way(int fd, int count, int report) {
  if (fd == -1 || fd >= count) return fd;
  fd = fcntl(fd, F_DUPFD_CLOEXEC, count);
  if (fd == -1) fail(report);
  return fd;
}

static void arrange_descriptors(const int* fds, int count, int report) {
  int sources[UVGO_MAX_STDIO];
  for (int i = 0; i < count; i++) sources[i] = out_of_the_way(fds[i], count, report);
  for (int i = 0; i < count; i++) {
    if (sources[i] != -1) {
      if (dup2(sources[i], i) == -1) fail(report);
    } else if (i <= STDERR_FILENO) {
      close(i);  // which makes it the lowest free number
      if (open("/dev/null", i == STDIN_FILENO ? O_RDONLY : O_RDWR) == -1) fail(report);
    }
  }
}

static void restore_file_limit(void) {
  // Go raises the soft limit to one below the hard limit. Any other value was set
  // by the program itself, and is kept.
  struct rlimit now;
  if (getrlimit(RLIMIT_NOFILE, &now) == 0 && now.rlim_max == starting_limit.rlim_max && now.rlim_cur == now.rlim_max - 1) {
    setrlimit(RLIMIT_NOFILE, &starting_limit);
  }
}

static void change_user(const uv_process_options_t* options, int report) {
  if (options->flags & (UV_PROCESS_SETUID | UV_PROCESS_SETGID)) setgroups(0, NULL);  // only root may
  if ((options->flags & UV_PROCESS_SETGID) && setgid(options->gid) == -1) fail(report);
  if ((options->flags & UV_PROCESS_SETUID) && setuid(options->uid) == -1) fail(report);
}

static void reset_signals(void) {
  struct sigaction initial = {.sa_handler = SIG_DFL};
  for (int number = 1; number < NSIG; number++) sigaction(number, &initial, NULL);  // some cannot be changed
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
}

// Follows the rules of execvp, which itself would search the parent's PATH.
static void execute_first(char** paths, char** spare, char** env) {
  char** args = spare + 1;
  int denied = 0;
  for (; *paths != NULL; paths++) {
    execve(*paths, args, env);
    switch (errno) {
      case EACCES: denied = 1; break;
      case ENOENT:
      case ENOTDIR:
      case ENODEV:
      case ESTALE:
      case ETIMEDOUT: break;
      case ENOEXEC:  // a script that names no interpreter
        *spare = "/bin/sh";
        *args = *paths;
        execve(*spare, spare, env);
        return;
      default: return;
    }
  }
  if (denied) errno = EACCES;
}

static _Noreturn void become_program(const uv_process_options_t* options, char** paths, const int* fds, int report) {
  if (options->flags & UV_PROCESS_DETACHED) setsid();
  report = out_of_the_way(report, options->stdio_count, report);
  arrange_descriptors(fds, options->stdio_count, report);
  restore_file_limit();
  if (options->cwd != NULL && chdir(options->cwd) == -1) fail(report);
  change_user(options, report);
  reset_signals();
  execute_first(paths, options->args, options->env);
  fail(report);
}

// Starts the child with all signals blocked. It runs on this thread's stack, so none of
// Go's signal handlers may run in it.
__attribute__((noinline)) static int split(const uv_process_options_t* options, char** paths, const int* fds, int report) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pid_t pid = vfork();
  if (pid == 0) become_program(options, paths, fds, report);
  int result = pid == -1 ? -errno : pid;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return result;
}

// The child reports a failure through a pipe, because on some systems and emulators
// vfork does not share the memory.
static int start(const uv_process_options_t* options, char** paths, const int* fds) {
  uv_file report[2];
  int err = uv_pipe(report, 0, 0);
  if (err < 0) return err;
  int pid = split(options, paths, fds, report[1]);
  close(report[1]);
  while (read(report[0], &err, sizeof err) == -1 && errno == EINTR) {
  }
  close(report[0]);
  if (err == 0) return pid;
  while (waitpid(pid, NULL, 0) == -1 && errno == EINTR) {
  }
  return err;
}

int uvgo_start_child(const uv_process_options_t* options, char** paths, const int* fds) {
  uvgo_fill_stdio();
  // Programs expect their standard streams to block. The mode is shared with the parent.
  int modes[STDERR_FILENO + 1];
  for (int i = 0; i <= STDERR_FILENO; i++) {
    modes[i] = fcntl(fds[i], F_GETFL);
    if (modes[i] != -1) fcntl(fds[i], F_SETFL, modes[i] & ~O_NONBLOCK);
  }
  int was_dumpable = dumpable();
  int pid = start(options, paths, fds);
  restore_dumpable(was_dumpable);
  for (int i = STDERR_FILENO; i >= 0 && pid < 0; i--) {
    if (modes[i] != -1) fcntl(fds[i], F_SETFL, modes[i]);
  }
  return pid;
}

int uvgo_sigchld_is_ignored(void) {
  struct sigaction current;
  sigaction(SIGCHLD, NULL, &current);
  return current.sa_handler == SIG_IGN || (current.sa_flags & SA_NOCLDWAIT);
}
