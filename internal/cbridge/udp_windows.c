#include "udp.h"

int uvgo_udp_open(uintptr_t udp, uintptr_t descriptor) { return uv_udp_open((uv_udp_t*)udp, (uv_os_sock_t)descriptor); }
