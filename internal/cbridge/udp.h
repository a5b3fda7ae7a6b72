#include "address.h"

// libuv reads at most this many datagrams in one system call, and gives each a
// slot of this size.
enum { UVGO_MAX_BATCH = 20, UVGO_DATAGRAM_SLOT = 64 << 10 };

// One datagram of a batch to send.
typedef struct {
  char* base;
  size_t size;
  uvgo_address to;
} uvgo_datagram;

int uvgo_udp_new(uintptr_t loop, uintptr_t id, uintptr_t* out);
int uvgo_udp_open(uintptr_t udp, uintptr_t descriptor);
int uvgo_udp_bind(uintptr_t udp, uvgo_address address, int ipv6_only, int reuse_address, int reuse_port);
int uvgo_udp_connect(uintptr_t udp, uvgo_address address);
int uvgo_udp_address(uintptr_t udp, int remote, uvgo_address* out);

int uvgo_udp_send(uintptr_t udp, uintptr_t id, char* base, size_t size, uvgo_address to);
int uvgo_udp_try_send(uintptr_t udp, char* base, size_t size, uvgo_address to);
int uvgo_udp_try_send_batch(uintptr_t udp, uvgo_datagram* datagrams, unsigned count);

int uvgo_udp_receive_start(uintptr_t udp);
void uvgo_udp_receive_stop(uintptr_t udp);
void uvgo_udp_cancel_receive(uintptr_t udp);
int uvgo_udp_set_batch(uintptr_t udp, int count);

int uvgo_udp_membership(uintptr_t udp, char* group, char* via, char* source, int join);
int uvgo_udp_multicast_interface(uintptr_t udp, char* via);
int uvgo_udp_multicast_loop(uintptr_t udp, int on);
int uvgo_udp_multicast_ttl(uintptr_t udp, int ttl);
int uvgo_udp_ttl(uintptr_t udp, int ttl);
int uvgo_udp_broadcast(uintptr_t udp, int on);
