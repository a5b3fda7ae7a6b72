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

// Returns the descriptor of a stream that libuv will refuse to close because it
// is numbered 0 to 2, or -1. Pass it to uvgo_vacate_stdio after uv_close.
int uvgo_stray_stdio(uv_handle_t* handle);
void uvgo_vacate_stdio(int fd);

// Call before a stream's init function. Until it has succeeded once, that opens a
// spare descriptor, which must not land on 0 to 2.
void uvgo_before_stream_init(uv_loop_t* loop);
