#include "uvgo.h"

int uvgo_loop_new(uintptr_t id, char* read_buffer, size_t size, uintptr_t* out);
int uvgo_loop_free(uintptr_t loop);
int uvgo_loop_run(uintptr_t loop, int mode);
void uvgo_loop_enter(uintptr_t loop);
void uvgo_loop_stop(uintptr_t loop);
int uvgo_loop_alive(uintptr_t loop);
uint64_t uvgo_loop_now(uintptr_t loop);
void uvgo_loop_wake(uintptr_t loop);
void uvgo_loop_set_held(uintptr_t loop, int held);
void uvgo_loop_set_later(uintptr_t loop, int on);
