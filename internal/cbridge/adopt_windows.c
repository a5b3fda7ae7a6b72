#include "adopt.h"

static int describe_socket(uintptr_t descriptor, WSAPROTOCOL_INFOW* info) {
  int size = sizeof *info;
  return getsockopt(descriptor, SOL_SOCKET, SO_PROTOCOL_INFOW, (char*)info, &size) == 0;
}

static int dup_socket(SOCKET socket, uintptr_t* out) {
  WSAPROTOCOL_INFOW info;
  if (WSADuplicateSocketW(socket, GetCurrentProcessId(), &info) != 0) return uv_translate_sys_error(WSAGetLastError());
  SOCKET copy = WSASocketW(FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO, &info, 0,
                           WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
  if (copy == INVALID_SOCKET) return uv_translate_sys_error(WSAGetLastError());
  SetHandleInformation((HANDLE)copy, HANDLE_FLAG_INHERIT, 0);  // not every provider honours the flag
  *out = copy;
  return 0;
}

int uvgo_descriptor_dup(uintptr_t descriptor, uintptr_t* out) {
  WSAPROTOCOL_INFOW info;
  if ((HANDLE)descriptor == INVALID_HANDLE_VALUE) return UV_EBADF;  // it would mean this process
  if (describe_socket(descriptor, &info)) return dup_socket(descriptor, out);
  HANDLE self = GetCurrentProcess();
  if (DuplicateHandle(self, (HANDLE)descriptor, self, (HANDLE*)out, 0, FALSE, DUPLICATE_SAME_ACCESS)) return 0;
  return uv_translate_sys_error(GetLastError());
}

void uvgo_descriptor_close(uintptr_t descriptor) {
  WSAPROTOCOL_INFOW info;
  if (describe_socket(descriptor, &info)) {
    closesocket(descriptor);
  } else {
    CloseHandle((HANDLE)descriptor);
  }
}

int uvgo_descriptor_kind(uintptr_t descriptor) {
  WSAPROTOCOL_INFOW info;
  if (describe_socket(descriptor, &info)) {
    if (info.iAddressFamily != AF_INET && info.iAddressFamily != AF_INET6) return UV_UNKNOWN_HANDLE;
    if (info.iSocketType == SOCK_STREAM) return UV_TCP;
    return info.iSocketType == SOCK_DGRAM ? UV_UDP : UV_UNKNOWN_HANDLE;
  }
  DWORD mode;
  switch (GetFileType((HANDLE)descriptor)) {
    case FILE_TYPE_CHAR: return GetConsoleMode((HANDLE)descriptor, &mode) ? UV_TTY : UV_FILE;
    case FILE_TYPE_PIPE: return UV_NAMED_PIPE;
    case FILE_TYPE_DISK: return UV_FILE;
    default: return UV_UNKNOWN_HANDLE;
  }
}

int uvgo_descriptor_check_pollable(uintptr_t descriptor) {
  (void)descriptor;
  return 0;
}

int uvgo_descriptor_inherited(int number, uintptr_t* out) {
  // Nothing that libuv opens is inheritable, so such a handle is not one of its own.
  HANDLE handle = uv_get_osfhandle(number);
  DWORD flags;
  if (handle == INVALID_HANDLE_VALUE || !GetHandleInformation(handle, &flags) || !(flags & HANDLE_FLAG_INHERIT)) {
    return UV_EBADF;
  }
  return uvgo_descriptor_from_file(number, out);
}

int uvgo_descriptor_to_file(uintptr_t descriptor) {
  uv_file file = uv_open_osfhandle((HANDLE)descriptor);
  if (file != -1) return file;
  uvgo_descriptor_close(descriptor);
  return UV_EMFILE;
}

int uvgo_descriptor_from_file(uv_file file, uintptr_t* out) {
  int err = uvgo_descriptor_dup((uintptr_t)uv_get_osfhandle(file), out);
  uvgo_close_uv_file(file);
  return err;
}
