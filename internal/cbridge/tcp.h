#include "address.h"

int uvgo_tcp_new(uintptr_t loop, uintptr_t id, uintptr_t* out);
int uvgo_tcp_bind(uintptr_t tcp, uvgo_address address, int ipv6_only, int reuse_port);
int uvgo_tcp_connect(uintptr_t tcp, uintptr_t id, uvgo_address address);
int uvgo_tcp_address(uintptr_t tcp, int remote, uvgo_address* out);
int uvgo_tcp_descriptor(uintptr_t handle);
int uvgo_tcp_nodelay(uintptr_t tcp, int on);
int uvgo_tcp_keepalive(uintptr_t tcp, int on, unsigned delay);
int uvgo_tcp_keepalive_probes(uintptr_t tcp, unsigned delay, unsigned interval, unsigned count);
int uvgo_tcp_simultaneous_accepts(uintptr_t tcp, int on);
int uvgo_tcp_close_reset(uintptr_t tcp);
