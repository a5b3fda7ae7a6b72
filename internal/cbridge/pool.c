#include "pool.h"

#include <signal.h>
#include <stdatomic.h>

static void do_nothing(uv_work_t* request) { (void)request; }

static void spawn_threads(uintptr_t loop) {
  static uv_work_t first;
  uv_queue_work((uv_loop_t*)loop, &first, do_nothing, NULL);
}

#ifdef _WIN32
void uvgo_pool_start(uintptr_t loop) {
  // libuv reads the C runtime's copy of the environment, which Go leaves alone.
  char size[16];
  DWORD length = GetEnvironmentVariableA("UV_THREADPOOL_SIZE", size, sizeof size);
  if (length > 0 && length < sizeof size) _putenv_s("UV_THREADPOOL_SIZE", size);
  spawn_threads(loop);
}
#else
// A Go program dies if a signal, such as SIGPIPE, is delivered to a thread that Go did
// not make. The pool's threads inherit the mask that is set here, which prevents that.
void uvgo_pool_start(uintptr_t loop) {
  static const int needed[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT, SIGPROF};
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof needed / sizeof *needed; i++) sigdelset(&blocked, needed[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  spawn_threads(loop);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}
#endif

long uvgo_pool_count(long change) {
  static atomic_long outstanding;
  return atomic_fetch_add_explicit(&outstanding, change, memory_order_relaxed) + change;
}

int uvgo_cancel(uintptr_t request) { return uv_cancel((uv_req_t*)request); }
