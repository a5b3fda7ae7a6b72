#include "fs_calls.h"

int uvgo_fs_stat(int (*stat)(uv_loop_t*, uv_fs_t*, const char*, uv_fs_cb), const char* path, uv_stat_t* out) {
  uv_fs_t req;
  int err = stat(NULL, &req, path, NULL);
  if (err == 0) *out = req.statbuf;
  uv_fs_req_cleanup(&req);
  return err;
}

int uvgo_fs_close(uv_file file) {
  uv_fs_t req;
  int err = uv_fs_close(NULL, &req, file, NULL);
  uv_fs_req_cleanup(&req);
  return err;
}
