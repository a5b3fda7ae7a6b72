#include "bytes.h"

#include <string.h>

int uvgo_reserve(uvgo_bytes* bytes, size_t capacity) {
  if (capacity <= bytes->capacity) return 0;
  char* base = realloc(bytes->base, capacity);
  if (base == NULL) return UV_ENOMEM;
  bytes->base = base;
  bytes->capacity = capacity;
  return 0;
}

int uvgo_append(uvgo_bytes* bytes, const char* more, size_t size) {
  size_t total = bytes->size + size;
  if (total > bytes->capacity && uvgo_reserve(bytes, 2 * total) < 0) return UV_ENOMEM;
  if (size > 0) memcpy(bytes->base + bytes->size, more, size);
  bytes->size = total;
  return 0;
}
