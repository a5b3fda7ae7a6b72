#include "address.h"

#include <string.h>
#ifdef _WIN32
#include <iphlpapi.h>
#else
#include <net/if.h>
#endif

const struct sockaddr* uvgo_to_sockaddr(const uvgo_address* address, struct sockaddr_storage* storage) {
  if (address->version == 4) {
    struct sockaddr_in* to = (struct sockaddr_in*)storage;
    uv_ip4_addr("0.0.0.0", address->port, to);  // also sets the length field of the BSDs
    memcpy(&to->sin_addr, address->ip, 4);
  } else if (address->version == 6) {
    struct sockaddr_in6* to = (struct sockaddr_in6*)storage;
    uv_ip6_addr("::", address->port, to);
    memcpy(&to->sin6_addr, address->ip, 16);
    to->sin6_scope_id = address->scope;
  } else {
    return NULL;
  }
  return (const struct sockaddr*)storage;
}

void uvgo_from_sockaddr(const struct sockaddr* from, uvgo_address* address) {
  memset(address, 0, sizeof *address);
  if (from != NULL && from->sa_family == AF_INET) {
    const struct sockaddr_in* in = (const struct sockaddr_in*)from;
    address->version = 4;
    address->port = ntohs(in->sin_port);
    memcpy(address->ip, &in->sin_addr, 4);
  } else if (from != NULL && from->sa_family == AF_INET6) {
    const struct sockaddr_in6* in = (const struct sockaddr_in6*)from;
    address->version = 6;
    address->port = ntohs(in->sin6_port);
    address->scope = in->sin6_scope_id;
    memcpy(address->ip, &in->sin6_addr, 16);
  }
}

unsigned uvgo_interface_index(const char* name) { return if_nametoindex(name); }
