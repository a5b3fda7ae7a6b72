#include "uvgo.h"

int uvgo_tty_new(uintptr_t loop, uintptr_t id, uintptr_t descriptor, uintptr_t* out);
int uvgo_tty_is_master(uintptr_t descriptor);
int uvgo_tty_read_start(uv_stream_t* tty);
int uvgo_tty_set_mode(uintptr_t tty, int mode);
int uvgo_tty_size(uintptr_t tty, int* width, int* height);
