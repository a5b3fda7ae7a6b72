#include "descriptors.h"

void uvgo_fill_stdio(void) {}

int uvgo_check_free_fds(int count) {
  (void)count;
  return 0;
}

void uvgo_make_shared_fds(void) {}

int uvgo_check_fds_for_loop(void) { return 0; }

int uvgo_stray_stdio(uv_handle_t* handle) {
  (void)handle;
  return -1;
}

void uvgo_vacate_stdio(int fd) { (void)fd; }

void uvgo_before_stream_init(uv_loop_t* loop) { (void)loop; }
