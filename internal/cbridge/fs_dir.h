#include "job_record.h"

// The directory operations. Each entry in job->out is its uv_dirent_type_t in
// one byte, its name and a NUL.
int uvgo_fs_scandir(uvgo_job* job);
int uvgo_fs_readdir(uvgo_job* job);
