// What a job is asked to do, and what it has produced.
#ifndef UVGO_JOB_RECORD_H
#define UVGO_JOB_RECORD_H

#include "bytes.h"

enum {
  UVGO_OP_OPEN,
  UVGO_OP_CLOSE,
  UVGO_OP_READ,
  UVGO_OP_WRITE,
  UVGO_OP_READFILE,
  UVGO_OP_SENDFILE,
  UVGO_OP_TRYSENDFILE,
  UVGO_OP_STAT,
  UVGO_OP_LSTAT,
  UVGO_OP_FSTAT,
  UVGO_OP_STATFS,
  UVGO_OP_UNLINK,
  UVGO_OP_MKDIR,
  UVGO_OP_MKDTEMP,
  UVGO_OP_MKSTEMP,
  UVGO_OP_RMDIR,
  UVGO_OP_SCANDIR,
  UVGO_OP_OPENDIR,
  UVGO_OP_READDIR,
  UVGO_OP_CLOSEDIR,
  UVGO_OP_RENAME,
  UVGO_OP_FSYNC,
  UVGO_OP_FDATASYNC,
  UVGO_OP_FTRUNCATE,
  UVGO_OP_COPYFILE,
  UVGO_OP_ACCESS,
  UVGO_OP_CHMOD,
  UVGO_OP_FCHMOD,
  UVGO_OP_UTIME,
  UVGO_OP_FUTIME,
  UVGO_OP_LUTIME,
  UVGO_OP_LINK,
  UVGO_OP_SYMLINK,
  UVGO_OP_READLINK,
  UVGO_OP_REALPATH,
  UVGO_OP_CHOWN,
  UVGO_OP_FCHOWN,
  UVGO_OP_LCHOWN,
  UVGO_OP_RANDOM,
  UVGO_OP_WORK
};

// The flags of the utime operations.
enum { UVGO_KEEP_ATIME = 1, UVGO_KEEP_MTIME = 2 };

// job.go describes the arguments and results.
typedef struct {
  uv_work_t request;  // first, so that a job is also a request
  int op, file, source, flags, mode, uid, gid;
  int64_t offset, size;
  double atime, mtime;
  uintptr_t object;  // a uv_dir_t*, a socket, a pinned buffer or a cgo.Handle
  uvgo_bytes in;     // the bytes to write, or two paths that each end in NUL
  uvgo_bytes out;
  int status;
  int64_t count;
  uv_stat_t stat;
  uint64_t statfs[7];
} uvgo_job;

#endif
