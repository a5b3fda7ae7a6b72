// Guards against libuv's assumptions about Unix descriptors. On Windows they
// do nothing.
#include "uvgo.h"

// Opens the null device on each free descriptor from 0 to 2. libuv asserts, or
// leaks, when a descriptor of its own lands there.
void uvgo_fill_stdio(void);

// Fails if a loop would run out of descriptors: the first uv_loop_init aborts
// instead of reporting that.
int uvgo_check_fds_for_loop(void);

// Returns the descriptor of a stream that libuv will refuse to close because it
// is numbered 0 to 2, or -1. Pass it to uvgo_vacate_stdio after uv_close.
int uvgo_stray_stdio(uv_handle_t* handle);
void uvgo_vacate_stdio(int fd);

// A listener that runs out of descriptors closes a spare one to turn waiting
// connections away. If another thread takes that slot, libuv spins for good.
// This hands libuv a new spare from a reserve, and refills the reserve.
void uvgo_restore_spare_fd(uvgo_loop* loop);
void uvgo_drop_reserve_fd(uvgo_loop* loop);

// libuv 1.44 retries a failed accept at once, and so can keep the whole loop
// waiting for a free descriptor. Hiding the listener's own ends the retries,
// until the next poll.
void uvgo_park_listener(uv_stream_t* server);

// Call before a stream's init function, which may open the spare descriptor.
void uvgo_before_stream_init(uv_loop_t* loop);
