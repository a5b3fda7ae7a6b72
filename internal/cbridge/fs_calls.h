// Synchronous calls to libuv that several kinds of job make.
#include "uvgo.h"

// Runs uv_fs_stat or uv_fs_lstat.
int uvgo_fs_stat(int (*stat)(uv_loop_t*, uv_fs_t*, const char*, uv_fs_cb), const char* path, uv_stat_t* out);
int uvgo_fs_close(uv_file file);
