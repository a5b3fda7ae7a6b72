#include "job.h"

#include "fs.h"
#include "pool.h"

// Implemented in Go.
extern void uvgoWork(uintptr_t function);

int uvgo_job_run(uintptr_t address) {
  uvgo_job* job = (uvgo_job*)address;
  switch (job->op) {
    case UVGO_OP_WORK: uvgoWork(job->object); return 0;
    case UVGO_OP_RANDOM: return uv_random(NULL, NULL, (void*)job->object, (size_t)job->size, 0, NULL);
    default: return uvgo_fs_run(job);
  }
}

static void on_pool(uv_work_t* request) { ((uvgo_job*)request)->status = uvgo_job_run((uintptr_t)request); }

static void on_done(uv_work_t* request, int status) {
  uvgo_pool_count(-1);
  uvgo_deliver(request->loop, UVGO_ID(request), UVGO_DONE, status < 0 ? status : ((uvgo_job*)request)->status, NULL);
}

void uvgo_job_submit(uintptr_t loop, uintptr_t job, uintptr_t id) {
  uv_work_t* request = (uv_work_t*)job;
  request->data = (void*)id;
  uvgo_pool_count(1);
  uv_queue_work((uv_loop_t*)loop, request, on_pool, on_done);
}

void uvgo_job_free(uintptr_t address) {
  uvgo_job* job = (uvgo_job*)address;
  free(job->in.base);
  free(job->out.base);
  free(job);
}
