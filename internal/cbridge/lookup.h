#include "address.h"

// Flags that some of the BSDs lack.
#ifndef AI_V4MAPPED
#define AI_V4MAPPED 0
#endif
#ifndef AI_ALL
#define AI_ALL 0
#endif

// The detail of a look-up's UVGO_DONE.
typedef struct {
  const char* host;
  const char* service;
  const struct addrinfo* list;
} uvgo_lookup_result;

// An empty host or service is left out. version is 4, 6, or 0 for both.
int uvgo_getaddrinfo(uintptr_t loop, uintptr_t id, const char* host, const char* service, int version, int datagram,
                     int flags, uintptr_t* out);
int uvgo_getnameinfo(uintptr_t loop, uintptr_t id, uvgo_address address, int flags, uintptr_t* out);

// Stores the first address of the result's list and drops it, or returns 0.
int uvgo_next_address(uvgo_lookup_result* result, uvgo_address* out);
