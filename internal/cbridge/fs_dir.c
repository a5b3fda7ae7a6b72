#include "fs_dir.h"

#include <string.h>

#include "fs_calls.h"

static uv_dirent_type_t type_of(uint64_t mode) {
  switch (mode >> 12 & 15) {
    case 1: return UV_DIRENT_FIFO;
    case 2: return UV_DIRENT_CHAR;
    case 4: return UV_DIRENT_DIR;
    case 6: return UV_DIRENT_BLOCK;
    case 8: return UV_DIRENT_FILE;
    case 10: return UV_DIRENT_LINK;
    case 12: return UV_DIRENT_SOCKET;
    default: return UV_DIRENT_UNKNOWN;
  }
}

// Some file systems leave the type out of their listings.
static uv_dirent_type_t look_up_type(const char* dir, const char* name) {
  uvgo_bytes path = {0};
  uv_stat_t stat;
  int failed = uvgo_append(&path, dir, strlen(dir)) || uvgo_append(&path, "/", 1) ||
               uvgo_append(&path, name, strlen(name) + 1) || uvgo_fs_stat(uv_fs_lstat, path.base, &stat);
  free(path.base);
  return failed ? UV_DIRENT_UNKNOWN : type_of(stat.st_mode);
}

static int add_entry(uvgo_job* job, const uv_dirent_t* entry) {
  char type = (char)(entry->type != UV_DIRENT_UNKNOWN ? entry->type : look_up_type(job->in.base, entry->name));
  job->count++;
  int err = uvgo_append(&job->out, &type, 1);
  return err < 0 ? err : uvgo_append(&job->out, entry->name, strlen(entry->name) + 1);
}

int uvgo_fs_scandir(uvgo_job* job) {
  uv_fs_t req;
  uv_dirent_t entry;
  int status = uv_fs_scandir(NULL, &req, job->in.base, 0, NULL);
  while (status >= 0 && uv_fs_scandir_next(&req, &entry) == 0) status = add_entry(job, &entry);
  uv_fs_req_cleanup(&req);
  return status;
}

int uvgo_fs_readdir(uvgo_job* job) {
  enum { BATCH = 64 };
  uv_dir_t* dir = (uv_dir_t*)job->object;
  uv_dirent_t entries[BATCH];
  int found, err = 0;
  do {
    uv_fs_t req;
    int64_t wanted = job->size - job->count;
    memset(entries, 0, sizeof entries);
    dir->dirents = entries;
    dir->nentries = wanted < BATCH ? (size_t)wanted : BATCH;
    found = uv_fs_readdir(NULL, &req, dir, NULL);
    for (int i = 0; i < found && err == 0; i++) err = add_entry(job, &entries[i]);
    uv_fs_req_cleanup(&req);
  } while (found > 0 && err == 0 && job->count < job->size);
  dir->dirents = NULL;
  return found < 0 ? found : err;
}
