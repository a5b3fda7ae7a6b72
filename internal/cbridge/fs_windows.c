#include <string.h>

#include "fs_calls.h"
#include "fs_system.h"

int uvgo_fs_adopt(uintptr_t descriptor) {
  HANDLE self = GetCurrentProcess(), copy;
  if (!DuplicateHandle(self, (HANDLE)descriptor, self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS)) {
    return uv_translate_sys_error((int)GetLastError());
  }
  int file = uv_open_osfhandle(copy);
  if (file >= 0) return file;
  CloseHandle(copy);
  return UV_EMFILE;
}

int uvgo_fs_appends(uv_file file) {
  (void)file;
  return 0;
}

int uvgo_fs_retry(uv_file file, int err, int writing) {
  (void)file, (void)err, (void)writing;
  return 0;
}

// The S_IFMT bits of what is at path, or 0 if nothing is.
static int type_at(const char* path) {
  uv_stat_t stat;
  return uvgo_fs_stat(uv_fs_stat, path, &stat) == 0 ? (int)(stat.st_mode & S_IFMT) : 0;
}

// Reports whether the nearest existing ancestor of path is a regular file.
static int leads_through_file(char* path) {
  for (size_t end = strlen(path); end-- > 1;) {
    char separator = path[end];
    if (separator != '/' && separator != '\\') continue;
    path[end] = 0;
    int type = type_at(path);
    path[end] = separator;
    if (type != 0) return type == S_IFREG;
  }
  return 0;
}

static int settle_open(uvgo_job* job, int status) {
  int writes = job->flags & (UV_FS_O_WRONLY | UV_FS_O_RDWR | UV_FS_O_CREAT);
  int exclusive = (job->flags & UV_FS_O_CREAT) && (job->flags & UV_FS_O_EXCL);
  if (!writes || type_at(job->in.base) != S_IFDIR) return status;
  if (status >= 0) uvgo_fs_close(status);
  return exclusive ? UV_EEXIST : UV_EISDIR;
}

// Windows would let a directory replace a file, which is then lost.
static int check_rename(const char* path, const char* new_path) {
  uv_stat_t from, to;
  if (uvgo_fs_stat(uv_fs_lstat, path, &from) < 0 || uvgo_fs_stat(uv_fs_lstat, new_path, &to) < 0) return 0;
  int from_dir = (from.st_mode & S_IFMT) == S_IFDIR, to_dir = (to.st_mode & S_IFMT) == S_IFDIR;
  if (from_dir == to_dir) return 0;
  return from_dir ? UV_ENOTDIR : UV_EISDIR;
}

int uvgo_fs_check(const uvgo_job* job) {
  const char* path = job->in.base;
  if (job->op == UVGO_OP_RENAME) return check_rename(path, path + strlen(path) + 1);
  return job->op == UVGO_OP_OPENDIR && *path == 0 ? UV_ENOENT : 0;
}

int uvgo_fs_settle(uvgo_job* job, int status) {
  if (job->op == UVGO_OP_OPEN) status = settle_open(job, status);
  if (status >= 0 || job->op == UVGO_OP_READ) return status;
  if (job->op == UVGO_OP_WRITE || job->op == UVGO_OP_SENDFILE) return status == UV_EOF ? UV_EPIPE : status;

  char* path = job->in.base;
  char* new_path = path + strlen(path) + 1;
  uv_stat_t stat;
  switch (job->op) {
    case UVGO_OP_UNLINK:
      if (status == UV_EPERM && type_at(path) == S_IFDIR) return UV_EISDIR;
      break;
    case UVGO_OP_RMDIR:
    case UVGO_OP_SCANDIR:
    case UVGO_OP_OPENDIR:
      if (type_at(path) == S_IFREG) return UV_ENOTDIR;
      break;
    case UVGO_OP_READLINK:
      if (uvgo_fs_stat(uv_fs_lstat, path, &stat) == 0 && (stat.st_mode & S_IFMT) != S_IFLNK) return UV_EINVAL;
      break;
    case UVGO_OP_COPYFILE:
      if (status == UV_EPERM && type_at(new_path) == S_IFDIR) return UV_EISDIR;
      break;
    case UVGO_OP_FTRUNCATE: return status == UV_EPERM ? UV_EINVAL : status;
    case UVGO_OP_ACCESS: status = status == UV_EPERM ? UV_EACCES : status; break;
    default: break;
  }
  int through_file = status == UV_ENOENT && (leads_through_file(path) || leads_through_file(new_path));
  return through_file ? UV_ENOTDIR : status;
}
