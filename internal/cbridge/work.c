#include "work.h"

static uv_once_t once = UV_ONCE_INIT;
static uv_mutex_t lock;  // guards everything below, and each work's is_finished
static uv_cond_t changed;
static uvgo_work* offered;
static long expected;  // announced, and neither taken nor withdrawn
static int has_taker;

static void init(void) {
  if (uv_mutex_init(&lock) < 0 || uv_cond_init(&changed) < 0) abort();  // as the pool does for its own
}

int uvgo_work_expect(void) {
  uv_once(&once, init);
  uv_mutex_lock(&lock);
  int needs_taker = !has_taker;
  has_taker = 1;
  expected++;
  uv_mutex_unlock(&lock);
  return needs_taker;
}

void uvgo_work_withdraw(void) {
  uv_mutex_lock(&lock);
  if (--expected == 0) uv_cond_signal(&changed);
  uv_mutex_unlock(&lock);
}

int uvgo_work_run(uintptr_t function) {
  uvgo_work work = {.function = function};
  int err = uv_cond_init(&work.finishing);
  if (err < 0) {
    uvgo_work_withdraw();
    return err;
  }
  uv_mutex_lock(&lock);
  work.next = offered;
  offered = &work;
  uv_cond_signal(&changed);
  while (!work.is_finished) uv_cond_wait(&work.finishing, &lock);
  uv_mutex_unlock(&lock);
  uv_cond_destroy(&work.finishing);
  return 0;
}

uvgo_work* uvgo_work_next(void) {
  uv_mutex_lock(&lock);
  while (offered == NULL && expected > 0) uv_cond_wait(&changed, &lock);
  uvgo_work* work = offered;
  if (work == NULL) {
    has_taker = 0;
  } else {
    offered = work->next;
    expected--;
  }
  uv_mutex_unlock(&lock);
  return work;
}

void uvgo_work_finish(uvgo_work* work) {
  uv_mutex_lock(&lock);
  work->is_finished = 1;
  uv_cond_signal(&work->finishing);
  uv_mutex_unlock(&lock);
}
