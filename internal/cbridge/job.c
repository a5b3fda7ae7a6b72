#include "job.h"

#include "fs.h"
#include "pool.h"
#include "work.h"

int uvgo_job_run(uintptr_t address) {
  uvgo_job* job = (uvgo_job*)address;
  switch (job->op) {
    case UVGO_OP_WORK: return uvgo_work_run(job->object);
    case UVGO_OP_RANDOM: return uv_random(NULL, NULL, (void*)job->object, (size_t)job->size, 0, NULL);
    default: return uvgo_fs_run(job);
  }
}

static void on_pool(uv_work_t* request) {
  uvgo_pool_be_patient();
  ((uvgo_job*)request)->status = uvgo_job_run((uintptr_t)request);
}

static void on_done(uv_work_t* request, int status) {
  if (status == UV_ECANCELED && ((uvgo_job*)request)->op == UVGO_OP_WORK) uvgo_work_withdraw();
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
