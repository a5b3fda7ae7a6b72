#include "job.h"

// Does a file-system job, and returns a descriptor, 0 or an error.
int uvgo_fs_run(uvgo_job* job);

// The directory operations. Each entry in job->out is its uv_dirent_type_t in
// one byte, its name and a NUL.
int uvgo_fs_scandir(uvgo_job* job);
int uvgo_fs_readdir(uvgo_job* job);

// The operations that move bytes. Each keeps its total in job->count.
int uvgo_fs_read(uvgo_job* job);
int uvgo_fs_write(uvgo_job* job);
int uvgo_fs_sendfile(uvgo_job* job);
int uvgo_fs_try_sendfile(uvgo_job* job);
int uvgo_fs_read_file(uvgo_job* job);

// Runs uv_fs_stat or uv_fs_lstat.
int uvgo_fs_stat(int (*stat)(uv_loop_t*, uv_fs_t*, const char*, uv_fs_cb), const char* path, uv_stat_t* out);
int uvgo_fs_close(uv_file file);

// The rest differ between systems.

// Refuses a job that would succeed here but fail on Linux.
int uvgo_fs_check(const uvgo_job* job);

// Turns a job's status into the one that Linux would have given.
int uvgo_fs_settle(uvgo_job* job, int status);

// Reports whether a read or write that gave err should be made again, having
// waited for the file if need be.
int uvgo_fs_retry(uv_file file, int err, int writing);

// Makes a uv_file of a duplicate of a descriptor or HANDLE, which no child inherits.
int uvgo_fs_adopt(uintptr_t descriptor);
int uvgo_fs_appends(uv_file file);

// The seconds of a time from uv_stat_t. Windows keeps only their low 32 bits.
static inline int64_t uvgo_seconds(uv_timespec_t time) {
#ifdef _WIN32
  return (uint32_t)time.tv_sec;
#else
  return time.tv_sec;
#endif
}
