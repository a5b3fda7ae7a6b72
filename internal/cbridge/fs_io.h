#include "job_record.h"

// The operations that move bytes. Each keeps its total in job->count.
int uvgo_fs_read(uvgo_job* job);
int uvgo_fs_write(uvgo_job* job);
int uvgo_fs_sendfile(uvgo_job* job);
int uvgo_fs_try_sendfile(uvgo_job* job);
int uvgo_fs_read_file(uvgo_job* job);
