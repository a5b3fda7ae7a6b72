#include "private.h"
#include "udp.h"

int uvgo_udp_open(uintptr_t udp, uintptr_t descriptor) { return uv_udp_open((uv_udp_t*)udp, (uv_os_sock_t)descriptor); }

void uvgo_udp_cancel_receive(uintptr_t udp) { uvgo_udp_end_pending_receive((uv_udp_t*)udp); }
