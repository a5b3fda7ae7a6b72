#include "fs.h"

#include <string.h>

#include "fs_calls.h"
#include "fs_dir.h"
#include "fs_io.h"
#include "fs_system.h"

static double to_double(uv_timespec_t time) {
  const double slack = 2.5e-7;  // libuv rounds down to the microsecond
  return (double)uvgo_seconds(time) + (time.tv_nsec == 0 ? 0 : (double)time.tv_nsec / 1e9 + slack);
}

static int set_times(uvgo_job* job, uv_fs_t* req, const char* path) {
  if (job->flags != 0) {
    int err = job->op == UVGO_OP_FUTIME  ? uv_fs_fstat(NULL, req, job->file, NULL)
              : job->op == UVGO_OP_UTIME ? uv_fs_stat(NULL, req, path, NULL)
                                         : uv_fs_lstat(NULL, req, path, NULL);
    if (err < 0) return err;
    if (job->flags & UVGO_KEEP_ATIME) job->atime = to_double(req->statbuf.st_atim);
    if (job->flags & UVGO_KEEP_MTIME) job->mtime = to_double(req->statbuf.st_mtim);
    uv_fs_req_cleanup(req);
  }
  if (job->op == UVGO_OP_FUTIME) return uv_fs_futime(NULL, req, job->file, job->atime, job->mtime, NULL);
  return (job->op == UVGO_OP_UTIME ? uv_fs_utime : uv_fs_lutime)(NULL, req, path, job->atime, job->mtime, NULL);
}

// libuv finds out that the source is a directory only after it has destroyed the target.
static int copy_file(uv_fs_t* req, const char* path, const char* new_path, int flags) {
  uv_stat_t source;
  if (uvgo_fs_stat(uv_fs_stat, path, &source) == 0 && (source.st_mode & S_IFMT) == S_IFDIR) return UV_EISDIR;
  return uv_fs_copyfile(NULL, req, path, new_path, flags, NULL);
}

// Makes an operation that is one call to libuv.
static int call(uvgo_job* job, uv_fs_t* req) {
  const char* path = job->in.base;
  const char* new_path = path + strlen(path) + 1;
  uv_uid_t uid = (uv_uid_t)job->uid;
  uv_gid_t gid = (uv_gid_t)job->gid;
  switch (job->op) {
    case UVGO_OP_OPEN: return uv_fs_open(NULL, req, path, job->flags, job->mode, NULL);
    case UVGO_OP_CLOSE: return uv_fs_close(NULL, req, job->file, NULL);
    case UVGO_OP_STAT: return uv_fs_stat(NULL, req, path, NULL);
    case UVGO_OP_LSTAT: return uv_fs_lstat(NULL, req, path, NULL);
    case UVGO_OP_FSTAT: return uv_fs_fstat(NULL, req, job->file, NULL);
    case UVGO_OP_STATFS: return uv_fs_statfs(NULL, req, path, NULL);
    case UVGO_OP_UNLINK: return uv_fs_unlink(NULL, req, path, NULL);
    case UVGO_OP_MKDIR: return uv_fs_mkdir(NULL, req, path, job->mode, NULL);
    case UVGO_OP_MKDTEMP: return uv_fs_mkdtemp(NULL, req, path, NULL);
    case UVGO_OP_MKSTEMP: return uv_fs_mkstemp(NULL, req, path, NULL);
    case UVGO_OP_RMDIR: return uv_fs_rmdir(NULL, req, path, NULL);
    case UVGO_OP_OPENDIR: return uv_fs_opendir(NULL, req, path, NULL);
    case UVGO_OP_CLOSEDIR: return uv_fs_closedir(NULL, req, (uv_dir_t*)job->object, NULL);
    case UVGO_OP_RENAME: return uv_fs_rename(NULL, req, path, new_path, NULL);
    case UVGO_OP_FSYNC: return uv_fs_fsync(NULL, req, job->file, NULL);
    case UVGO_OP_FDATASYNC: return uv_fs_fdatasync(NULL, req, job->file, NULL);
    case UVGO_OP_FTRUNCATE: return uv_fs_ftruncate(NULL, req, job->file, job->size, NULL);
    case UVGO_OP_COPYFILE: return copy_file(req, path, new_path, job->flags);
    case UVGO_OP_ACCESS: return uv_fs_access(NULL, req, path, job->mode, NULL);
    case UVGO_OP_CHMOD: return uv_fs_chmod(NULL, req, path, job->mode, NULL);
    case UVGO_OP_FCHMOD: return uv_fs_fchmod(NULL, req, job->file, job->mode, NULL);
    case UVGO_OP_UTIME:
    case UVGO_OP_FUTIME:
    case UVGO_OP_LUTIME: return set_times(job, req, path);
    case UVGO_OP_LINK: return uv_fs_link(NULL, req, path, new_path, NULL);
    case UVGO_OP_SYMLINK: return uv_fs_symlink(NULL, req, path, new_path, job->flags, NULL);
    case UVGO_OP_READLINK: return uv_fs_readlink(NULL, req, path, NULL);
    case UVGO_OP_REALPATH: return uv_fs_realpath(NULL, req, path, NULL);
    case UVGO_OP_CHOWN: return uv_fs_chown(NULL, req, path, uid, gid, NULL);
    case UVGO_OP_FCHOWN: return uv_fs_fchown(NULL, req, job->file, uid, gid, NULL);
    case UVGO_OP_LCHOWN: return uv_fs_lchown(NULL, req, path, uid, gid, NULL);
    default: return UV_ENOSYS;
  }
}

// Copies what a successful call produced into the job.
static int keep_result(uvgo_job* job, const uv_fs_t* req) {
  switch (job->op) {
    case UVGO_OP_STAT:
    case UVGO_OP_LSTAT:
    case UVGO_OP_FSTAT: job->stat = req->statbuf; return 0;
    case UVGO_OP_STATFS: memcpy(job->statfs, req->ptr, sizeof job->statfs); return 0;
    case UVGO_OP_OPENDIR: job->object = (uintptr_t)req->ptr; return 0;
    case UVGO_OP_MKDTEMP:
    case UVGO_OP_MKSTEMP: return uvgo_append(&job->out, req->path, strlen(req->path));
    case UVGO_OP_READLINK:
    case UVGO_OP_REALPATH: return uvgo_append(&job->out, req->ptr, strlen(req->ptr));
    default: return 0;
  }
}

static int run(uvgo_job* job) {
  switch (job->op) {
    case UVGO_OP_READ: return uvgo_fs_read(job);
    case UVGO_OP_WRITE: return uvgo_fs_write(job);
    case UVGO_OP_SENDFILE: return uvgo_fs_sendfile(job);
    case UVGO_OP_TRYSENDFILE: return uvgo_fs_try_sendfile(job);
    case UVGO_OP_READFILE: return uvgo_fs_read_file(job);
    case UVGO_OP_SCANDIR: return uvgo_fs_scandir(job);
    case UVGO_OP_READDIR: return uvgo_fs_readdir(job);
    default: break;
  }
  uv_fs_t req = {0};
  int status = call(job, &req);
  if (status >= 0 && keep_result(job, &req) < 0) {
    if (job->op == UVGO_OP_MKSTEMP) uvgo_fs_close(status);
    status = UV_ENOMEM;
  }
  uv_fs_req_cleanup(&req);
  return status;
}

int uvgo_fs_run(uvgo_job* job) {
  int err = uvgo_fs_check(job);
  return err < 0 ? err : uvgo_fs_settle(job, run(job));
}
