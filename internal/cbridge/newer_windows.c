#include "newer.h"

uvgo_function uvgo_find(const char* name) {
  HMODULE libuv;
  DWORD flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
  // The version string is a constant inside whichever module holds libuv.
  if (!GetModuleHandleExA(flags, uv_version_string(), &libuv)) return NULL;
  return (uvgo_function)GetProcAddress(libuv, name);
}
