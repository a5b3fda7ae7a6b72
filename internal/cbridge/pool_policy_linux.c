#include <pthread.h>
#include <sched.h>

#include "pool.h"

enum { MOST_THREADS = 1024 };  // libuv's limit

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_t patient[MOST_THREADS];
static int patient_count, is_shared;
static const struct sched_param no_priority;

// By default a pool thread that wakes takes the loop's core for one short job and goes
// back to sleep, which costs two context switches a job. Under SCHED_BATCH it takes an
// idle core or waits its turn, and by then finds several jobs queued. A policy that the
// user has chosen is left alone.
void uvgo_pool_be_patient(void) {
  static _Thread_local int has_asked;
  if (has_asked) return;
  has_asked = 1;
  pthread_mutex_lock(&lock);
  if (!is_shared && patient_count < MOST_THREADS && sched_getscheduler(0) == SCHED_OTHER &&
      pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority) == 0) {
    patient[patient_count++] = pthread_self();
  }
  pthread_mutex_unlock(&lock);
}

void uvgo_pool_share(void) {
  pthread_mutex_lock(&lock);
  is_shared = 1;
  while (patient_count > 0) pthread_setschedparam(patient[--patient_count], SCHED_OTHER, &no_priority);
  pthread_mutex_unlock(&lock);
}
