//go:build unix

#include "private.h"
#include "udp.h"

// The option that uv_udp_open turns on, which lets strangers bind the same port.
#if defined(SO_REUSEPORT) && !defined(__linux__) && !defined(__sun)
enum { SHARING = SO_REUSEPORT };
#else
enum { SHARING = SO_REUSEADDR };
#endif

int uvgo_udp_open(uintptr_t udp, uintptr_t descriptor) {
  int fd = (int)descriptor;
  int sharing = 0;
  socklen_t size = sizeof sharing;
  getsockopt(fd, SOL_SOCKET, SHARING, &sharing, &size);
  int err = uv_udp_open((uv_udp_t*)udp, fd);
  setsockopt(fd, SOL_SOCKET, SHARING, &sharing, sizeof sharing);

  uvgo_address local;
  if (err == 0 && uvgo_udp_address(udp, 0, &local) == 0 && local.version == 6) uvgo_udp_mark_ipv6((uv_udp_t*)udp);
  return err;
}

void uvgo_udp_cancel_receive(uintptr_t udp) { (void)udp; }
