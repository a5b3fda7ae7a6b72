//go:build unix

// Where there is no kqueue, uv_spawn watches SIGCHLD. libuv's handler would run
// on a goroutine's small stack and overwrite its neighbours, and would cut
// os/signal off. libuv touches a signal's action only for the first and the last
// watcher, so one watcher that never stops, the keeper, leaves the action to us.

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "descriptors.h"
#include "sigchld.h"

static int is_ignored(const struct sigaction* action) {
  return action->sa_handler == SIG_IGN || (action->sa_flags & SA_NOCLDWAIT);
}

#if defined(__APPLE__) || defined(__DragonFly__) || defined(__FreeBSD__) || defined(__NetBSD__) || defined(__OpenBSD__)

int uvgo_share_sigchld(void) {
  struct sigaction current;
  sigaction(SIGCHLD, NULL, &current);
  return is_ignored(&current) ? UVGO_SIGCHLD_IGNORED : 0;
}

#else

typedef void (*handler)(int);

static uv_loop_t keeper_loop;  // never run and never closed
static uv_signal_t keeper;
static volatile handler libuv_handler;
static struct sigaction displaced;

static void on_sigchld(int signal, siginfo_t* info, void* context) {
  // A displaced handler may itself forward to the one that it displaced: us.
  static _Thread_local int forwarding __attribute__((tls_model("initial-exec")));
  if (forwarding) return;
  int saved_errno = errno;
  libuv_handler(signal);
  forwarding = 1;
  if (displaced.sa_handler == SIG_DFL) {
    // There is nobody to forward to.
  } else if (displaced.sa_flags & SA_SIGINFO) {
    displaced.sa_sigaction(signal, info, context);
  } else {
    displaced.sa_handler(signal);
  }
  forwarding = 0;
  errno = saved_errno;
}

static void never_called(uv_signal_t* handle, int signal) {
  (void)handle;
  (void)signal;
}

static void start_keeper(void) {
  struct sigaction installed;
  if (uv_signal_start(&keeper, never_called, SIGCHLD) == 0 && sigaction(SIGCHLD, NULL, &installed) == 0) {
    libuv_handler = installed.sa_handler;
  }
}

// A child of vfork shares our memory but not our signal actions, so libuv's
// handler is never installed here, not even for a moment.
static int start_keeper_in_child(void) {
  sigset_t all, saved;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &saved);
  pid_t child = vfork();
  if (child == 0) {
    start_keeper();
    _exit(0);
  }
  int err = child == -1 ? -errno : 0;
  if (err == 0) waitpid(child, NULL, 0);
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
  return err;
}

static int make_keeper(void) {
  if (keeper.loop == NULL) {
    int err = uvgo_check_fds_for_loop();
    if (err == 0) err = uv_loop_init(&keeper_loop);
    if (err < 0) return err;
    uv_signal_init(&keeper_loop, &keeper);  // cannot fail: the loop has made its signal pipe
  }
  int err = start_keeper_in_child();
  if (err < 0) return err;
  // Emulators such as QEMU turn vfork into fork, and leave only this way.
  if (libuv_handler == NULL) start_keeper();
  return libuv_handler == NULL ? UV_ENOSYS : 0;
}

int uvgo_share_sigchld(void) {
  struct sigaction current;
  sigaction(SIGCHLD, NULL, &current);
  if (is_ignored(&current)) return UVGO_SIGCHLD_IGNORED;
  if (current.sa_sigaction == on_sigchld) return 0;
  int err = libuv_handler == NULL ? make_keeper() : 0;
  if (err < 0) return err;

  displaced = current;
  struct sigaction shared = {.sa_flags = SA_ONSTACK | SA_SIGINFO | SA_RESTART};
  shared.sa_sigaction = on_sigchld;
  sigfillset(&shared.sa_mask);
  return sigaction(SIGCHLD, &shared, NULL) == 0 ? 0 : -errno;
}

#endif
