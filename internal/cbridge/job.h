// A job is one trip to the thread pool. It makes libuv's synchronous calls
// there, so that it can make several, and so that every release of libuv runs
// and cancels it alike: none of them hands it to io_uring.
#ifndef UVGO_JOB_H
#define UVGO_JOB_H

#include "job_record.h"

void uvgo_job_submit(uintptr_t loop, uintptr_t job, uintptr_t id);
// Does the job on the calling thread.
int uvgo_job_run(uintptr_t job);
void uvgo_job_free(uintptr_t job);

#endif
