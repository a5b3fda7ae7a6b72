// A buffer in C memory that grows.
#ifndef UVGO_BYTES_H
#define UVGO_BYTES_H

#include "uvgo.h"

typedef struct {
  char* base;
  size_t size, capacity;
} uvgo_bytes;

// Makes room for capacity bytes in all, keeping the contents.
int uvgo_reserve(uvgo_bytes* bytes, size_t capacity);
int uvgo_append(uvgo_bytes* bytes, const char* more, size_t size);

#endif
