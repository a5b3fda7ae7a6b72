// These functions work on descriptors that belong to no handle. A descriptor is a file
// descriptor on Unix, and a HANDLE or SOCKET on Windows.
#include "uvgo.h"

// Duplicates are not inherited by children, and on Unix are numbered 3 or more.
int uvgo_descriptor_dup(uintptr_t descriptor, uintptr_t* out);
void uvgo_descriptor_close(uintptr_t descriptor);

// uv_guess_handle, which on Windows also knows sockets.
int uvgo_descriptor_kind(uintptr_t descriptor);

// Fails for a descriptor on which the poller would abort.
int uvgo_descriptor_check_pollable(uintptr_t descriptor);

// Takes over descriptor number, if it came from the parent process.
int uvgo_descriptor_inherited(int number, uintptr_t* out);

// These convert to and from libuv's uv_file. Each takes over its argument, and
// closes it on failure.
int uvgo_descriptor_to_file(uintptr_t descriptor);
int uvgo_descriptor_from_file(uv_file file, uintptr_t* out);

uintptr_t uvgo_file_descriptor(uv_file file);
void uvgo_close_uv_file(uv_file file);
int uvgo_fileno(uintptr_t handle, uintptr_t* out);
int uvgo_tcp_open(uintptr_t tcp, uintptr_t descriptor);
int uvgo_pipe_pair(uintptr_t out[2]);
int uvgo_socket_pair(uintptr_t out[2]);
