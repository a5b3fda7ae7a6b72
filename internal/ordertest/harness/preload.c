// Preloaded into an unmodified node, this takes away its two sources of chance: the
// clock and the thread pool's timing. It also forks the running process for each
// program, which is much faster than starting node again. It works only on 64-bit Linux.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// NEXT is the function that this file hides.
#define NEXT(name)                                                  \
  ({                                                                \
    static __typeof__(name)* next;                                  \
    if (next == NULL) *(void**)&next = dlsym(RTLD_NEXT, #name);     \
    next;                                                           \
  })

// The start of uv_loop_t, whose layout is fixed for all of libuv 1.x.
struct loop {
  char before[120];
  void *first_finished, *last_finished;
  pthread_mutex_t lock;
};
struct loop* uv_default_loop(void);

enum { HANG_SECONDS = 120 };

static __thread int controlled;  // set on the main thread only
static long long now_ms;
static void* last_seen;
static int forked;

// last_finished returns the newest pool request that waits for its callback.
static void* last_finished(void) {
  struct loop* loop = uv_default_loop();
  pthread_mutex_lock(&loop->lock);
  void* last = loop->last_finished;
  pthread_mutex_unlock(&loop->lock);
  return last == &loop->first_finished ? NULL : last;
}

int clock_gettime(clockid_t clock, struct timespec* time) {
  if (!controlled || (clock != CLOCK_MONOTONIC && clock != CLOCK_MONOTONIC_COARSE)) {
    return NEXT(clock_gettime)(clock, time);
  }
  *time = (struct timespec){now_ms / 1000, now_ms % 1000 * 1000000};
  return 0;
}

// A poll with no file request to deliver moves the clock forward instead of waiting. It
// ignores V8's background work, which would add turns at random.
int epoll_pwait(int fd, struct epoll_event* events, int most, int timeout, const sigset_t* mask) {
  if (!controlled || timeout < 0 || last_finished() != NULL) {
    return NEXT(epoll_pwait)(fd, events, most, timeout, mask);
  }
  now_ms += timeout;
  return 0;
}

// serve forks for each byte of input, and returns in the child.
static void serve(void) {
  for (char byte; read(STDIN_FILENO, &byte, 1) == 1;) {
    pid_t child = fork();
    if (child == 0) {
      forked = 1;
      alarm(HANG_SECONDS);
      return;
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0) _exit(1);
    dprintf(STDOUT_FILENO, "status=%d\n", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
  }
  _exit(0);
}

// JavaScript gives orders by asking whether a path exists.
int access(const char* path, int mode) {
  static const char prefix[] = "/uvgo-order/";
  if (strncmp(path, prefix, sizeof prefix - 1) != 0) return NEXT(access)(path, mode);
  const char* order = path + sizeof prefix - 1;
  if (strcmp(order, "freeze") == 0) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    now_ms = (now.tv_sec + 1) * 1000LL;
    controlled = 1;
  } else if (strcmp(order, "serve") == 0) {
    serve();
  } else if (strcmp(order, "pause") == 0) {
    usleep(50000);
  } else if (strcmp(order, "mark") == 0) {
    last_seen = last_finished();
  } else if (strcmp(order, "await") == 0) {
    while (last_finished() == last_seen) usleep(20);
  } else {
    now_ms += atoi(order);
  }
  return 0;
}

// V8 asks that its heap be left out of a forked child, which here needs it.
int madvise(void* address, size_t size, int advice) {
  return advice == MADV_DONTFORK ? 0 : NEXT(madvise)(address, size, advice);
}

// A child lacks V8's threads, so it must not wait for them when it ends.
int pthread_join(pthread_t thread, void** result) { return forked ? 0 : NEXT(pthread_join)(thread, result); }

int pthread_cond_destroy(pthread_cond_t* cond) { return forked ? 0 : NEXT(pthread_cond_destroy)(cond); }

int pthread_cond_broadcast(pthread_cond_t* cond) { return forked ? 0 : NEXT(pthread_cond_broadcast)(cond); }

int pthread_mutex_destroy(pthread_mutex_t* lock) { return forked ? 0 : NEXT(pthread_mutex_destroy)(lock); }
