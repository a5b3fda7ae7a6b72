#include "adopt.h"

#include "descriptors.h"

uintptr_t uvgo_file_descriptor(uv_file file) { return (uintptr_t)uv_get_osfhandle(file); }

void uvgo_close_uv_file(uv_file file) {
  uv_fs_t request;
  uv_fs_close(NULL, &request, file, NULL);  // libuv may use another C runtime than ours
  uv_fs_req_cleanup(&request);
}

int uvgo_fileno(uintptr_t handle, uintptr_t* out) {
  uv_os_fd_t descriptor;
  int err = uv_fileno((uv_handle_t*)handle, &descriptor);
  if (err == 0) *out = (uintptr_t)descriptor;
  return err;
}

int uvgo_tcp_open(uintptr_t tcp, uintptr_t descriptor) {
  int err = uv_tcp_open((uv_tcp_t*)tcp, (uv_os_sock_t)descriptor);
  if (err < 0) uvgo_descriptor_close(descriptor);
  return err;
}

int uvgo_pipe_pair(uintptr_t out[2]) {
  uv_file files[2];
  uvgo_fill_stdio();
  int err = uv_pipe(files, UV_NONBLOCK_PIPE, UV_NONBLOCK_PIPE);
  if (err != 0) return uv_translate_sys_error(err);  // Windows leaves some codes untranslated
  int first = uvgo_descriptor_from_file(files[0], &out[0]);
  int second = uvgo_descriptor_from_file(files[1], &out[1]);
  if (first == 0 && second < 0) uvgo_descriptor_close(out[0]);
  if (second == 0 && first < 0) uvgo_descriptor_close(out[1]);
  return first < 0 ? first : second;
}

int uvgo_socket_pair(uintptr_t out[2]) {
  uv_os_sock_t sockets[2];
  uvgo_fill_stdio();
  int err = uv_socketpair(SOCK_STREAM, 0, sockets, UV_NONBLOCK_PIPE, UV_NONBLOCK_PIPE);
  if (err < 0) return err;
  out[0] = (uintptr_t)sockets[0];
  out[1] = (uintptr_t)sockets[1];
  return 0;
}
