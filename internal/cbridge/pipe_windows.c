#include <string.h>

#include "adopt.h"
#include "pipe.h"
#include "private.h"
#include "stream.h"

static int is_overlapped(HANDLE pipe) {
  enum { MODE_INFORMATION = 16, SYNCHRONOUS_MODES = 0x10 | 0x20 };
  typedef LONG(WINAPI * query_function)(HANDLE, void*, void*, ULONG, int);
  query_function query =
      (query_function)(void (*)(void))GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "NtQueryInformationFile");
  ULONG_PTR status_block[2];
  ULONG mode;
  return query(pipe, status_block, &mode, sizeof mode, MODE_INFORMATION) == 0 && !(mode & SYNCHRONOUS_MODES);
}

int uvgo_pipe_open(uintptr_t address, uintptr_t descriptor) {
  uv_pipe_t* pipe = (uv_pipe_t*)address;
  if (pipe->ipc && !is_overlapped((HANDLE)descriptor)) {  // libuv would assert
    uvgo_descriptor_close(descriptor);
    return UV_EINVAL;
  }
  uv_file file = uvgo_descriptor_to_file(descriptor);
  if (file < 0) return file;
  int err = uv_pipe_open(pipe, file);
  if (err < 0) {
    uvgo_close_uv_file(file);
  } else {
    *uvgo_pipe_peer(pipe) = 0;  // find_peer will ask the system
  }
  return err;
}

int uvgo_pipe_has_unread(uv_stream_t* stream) {
  (void)stream;
  return 0;
}

// Windows duplicates a socket for one given process, so libuv needs the peer's process
// id. Older releases know it only for a pipe that they made for a child.
static void find_peer(uv_pipe_t* pipe) {
  DWORD* pid = uvgo_pipe_peer(pipe);
  HANDLE handle;
  if (*pid != 0 || uv_fileno((uv_handle_t*)pipe, &handle) < 0) return;
  GetNamedPipeClientProcessId(handle, pid);
  if (*pid == GetCurrentProcessId()) GetNamedPipeServerProcessId(handle, pid);
}

int uvgo_pipe_write_handle(uintptr_t pipe, uintptr_t id, const char* bytes, size_t size, uintptr_t passed) {
  char* copy = uvgo_write_new(size);
  if (copy == NULL) return UV_ENOMEM;
  find_peer((uv_pipe_t*)pipe);
  return uvgo_write(pipe, id, memcpy(copy, bytes, size), size, passed);  // duplicates the socket at once
}
