#ifndef UVGO_ADDRESS_H
#define UVGO_ADDRESS_H

#include "uvgo.h"

// An IP address and port in a form that is the same on every system.
typedef struct {
  uint8_t ip[16];  // IPv4 uses the first four bytes
  uint32_t scope;
  uint16_t port;
  uint8_t version;  // 4, 6, or 0 for no address
} uvgo_address;

// Fills storage and returns it, or returns NULL for no address.
const struct sockaddr* uvgo_to_sockaddr(const uvgo_address* address, struct sockaddr_storage* storage);
void uvgo_from_sockaddr(const struct sockaddr* from, uvgo_address* address);

// The index of the named network interface, or 0 if there is none.
unsigned uvgo_interface_index(const char* name);

#endif
