#include "udp.h"

int uvgo_udp_open(uintptr_t udp, uintptr_t descriptor) { return uv_udp_open((uv_udp_t*)udp, (uv_os_sock_t)descriptor); }

// uv_close waits for the pending receive and counts on closesocket to end it,
// which does not happen while the socket has a duplicate.
void uvgo_udp_cancel_receive(uintptr_t address) {
  uv_udp_t* udp = (uv_udp_t*)address;
  if (udp->socket != INVALID_SOCKET) CancelIoEx((HANDLE)udp->socket, &udp->recv_req.u.io.overlapped);
}
