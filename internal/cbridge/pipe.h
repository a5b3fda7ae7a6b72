#include "uvgo.h"

int uvgo_pipe_new(uintptr_t loop, uintptr_t id, int ipc, uintptr_t* out);
int uvgo_pipe_bind(uintptr_t pipe, const char* name, size_t size, int instances);
int uvgo_pipe_connect(uintptr_t pipe, uintptr_t id, const char* name, size_t size);
int uvgo_pipe_name(uintptr_t pipe, int remote, char* buffer, size_t size);
int uvgo_pipe_chmod(uintptr_t pipe, int readable, int writable);
int uvgo_pipe_pending_count(uintptr_t pipe);

// The rest differ between systems.

int uvgo_pipe_open(uintptr_t pipe, uintptr_t descriptor);

// Whether stream is a Unix pipe with bytes waiting.
int uvgo_pipe_has_unread(uv_stream_t* stream);

// uv_write2 of a copy of bytes. passed may be closed as soon as this returns.
int uvgo_pipe_write_handle(uintptr_t pipe, uintptr_t id, const char* bytes, size_t size, uintptr_t passed);

#ifndef _WIN32
// Takes the next descriptor that has arrived, whatever its kind.
int uvgo_pipe_take_pending(uintptr_t pipe, uintptr_t* out);
#endif
