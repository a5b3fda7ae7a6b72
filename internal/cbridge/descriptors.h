// Guards against libuv's assumptions about Unix descriptors. On Windows they
// do nothing.
#include "uvgo.h"

// Opens the null device on each free descriptor from 0 to 2. libuv asserts, or
// leaks, when a descriptor of its own lands there.
void uvgo_fill_stdio(void);

// Fails with UV_EMFILE or UV_ENFILE unless count more descriptors could be opened.
int uvgo_check_free_fds(int count);

// Has libuv open its process-wide signal pipe, if there is room.
void uvgo_make_shared_fds(void);

// Fails if a loop would run out of descriptors: the first uv_loop_init aborts
// instead of reporting that, and a later one leaks.
int uvgo_check_fds_for_loop(void);

// libuv does not close a stream's descriptor if that is 0, 1 or 2. This returns such a
// descriptor, or else -1. After uv_close, pass it to uvgo_vacate_stdio, which puts the
// null device in its place.
int uvgo_stray_stdio(uv_handle_t* handle);
void uvgo_vacate_stdio(int fd);

// Call this before a stream's init function. libuv opens a spare descriptor there, until
// it has succeeded once, and that must not get a number from 0 to 2.
void uvgo_before_stream_init(uv_loop_t* loop);
