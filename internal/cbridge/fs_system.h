// The parts of a file-system job that differ between Unix and Windows.
#ifndef UVGO_FS_SYSTEM_H
#define UVGO_FS_SYSTEM_H

#include "job_record.h"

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

#endif
