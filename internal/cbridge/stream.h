#include "uvgo.h"

// One piece of a vectored write. uv_buf_t differs between systems; this does not.
typedef struct {
  char* base;
  size_t size;
} uvgo_vector;

// The callback of every connect request. It frees the request.
void uvgo_on_connected(uv_connect_t* request, int status);

int uvgo_read_start(uintptr_t stream);
int uvgo_is_readable(uintptr_t stream);
int uvgo_is_writable(uintptr_t stream);
int uvgo_read_stop(uintptr_t stream);
int uvgo_try_write(uintptr_t stream, char* base, size_t size);
int uvgo_try_writev(uintptr_t stream, uvgo_vector* vectors, unsigned count);
char* uvgo_write_new(size_t size);
int uvgo_write(uintptr_t stream, uintptr_t id, char* bytes, size_t size, uintptr_t passed);
int uvgo_shutdown(uintptr_t stream, uintptr_t id);
size_t uvgo_write_queue_size(uintptr_t stream);
