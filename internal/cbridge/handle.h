#include "uvgo.h"

// A uv_close_cb that frees the handle and tells Go.
void uvgo_on_closed(uv_handle_t* handle);

// Ends a constructor: stores handle in out if err is 0, or else frees it.
int uvgo_handle_made(void* handle, int err, uintptr_t* out);

// Closes and frees a handle that is not in Go's table.
void uvgo_discard(uv_handle_t* handle);

void uvgo_close(uintptr_t handle);
void uvgo_set_ref(uintptr_t handle, int ref);
int uvgo_has_ref(uintptr_t handle);
int uvgo_is_active(uintptr_t handle);
int uvgo_buffer_size(uintptr_t handle, int send, int size);
