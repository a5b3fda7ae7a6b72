#include "udp.h"

#include <string.h>

#include "descriptors.h"
#include "handle.h"
#include "private.h"
#include "newer.h"

// UV_UDP_REUSEPORT, which headers before 1.49 lack and a newer library honours.
enum { REUSE_PORT = 64 };

typedef struct {
  uv_udp_t uv;
  int receiving;
  int batch;
} uvgo_udp;

// The size of every buffer is a multiple of UVGO_DATAGRAM_SLOT, because libuv spins on a
// smaller one.
static void lend_buffer(uv_handle_t* handle, size_t suggested, uv_buf_t* buf) {
  uvgo_udp* udp = (uvgo_udp*)handle;
  if (!udp->receiving) {
    *buf = uv_buf_init(NULL, 0);
  } else if (udp->batch > 1) {
    *buf = uv_buf_init(((uvgo_loop*)handle->loop)->batch_buffer, (unsigned)udp->batch * UVGO_DATAGRAM_SLOT);
  } else {
    uvgo_lend_read_buffer(handle, suggested, buf);
  }
}

static void on_receive(uv_udp_t* handle, ssize_t count, const uv_buf_t* buf, const struct sockaddr* from,
                       unsigned flags) {
  (void)flags;
  if (count == 0 && from == NULL) return;  // no datagram, as opposed to an empty one
  if (count < 0 && !((uvgo_udp*)handle)->receiving) return;
  // Copy the datagram to the read buffer. That is Go memory, so a user who keeps
  // the slice too long cannot touch freed memory.
  char* read_buffer = ((uvgo_loop*)handle->loop)->read_buffer;
  if (count > 0 && buf->base != read_buffer) memcpy(read_buffer, buf->base, (size_t)count);
  uvgo_address address;
  uvgo_from_sockaddr(count < 0 ? NULL : from, &address);
  uvgo_deliver(handle->loop, UVGO_ID(handle), UVGO_READ, count, &address);
}

static void keep_callbacks(uvgo_udp* udp) { uvgo_udp_keep_callbacks(&udp->uv, lend_buffer, on_receive); }

int uvgo_udp_new(uintptr_t loop, uintptr_t id, uintptr_t* out) {
  uvgo_udp* udp = uvgo_new(sizeof *udp, id);
  if (udp == NULL) return UV_ENOMEM;
  int err = uv_udp_init_ex((uv_loop_t*)loop, &udp->uv, AF_UNSPEC | UV_UDP_RECVMMSG);
  if (err == 0) {
    keep_callbacks(udp);
    // libuv 1.44 opens and closes a socket at the first use of recvmmsg.
    // Have that happen now, when it cannot get a number from 0 to 2.
    uvgo_fill_stdio();
    uv_udp_using_recvmmsg(&udp->uv);
  }
  return uvgo_handle_made(udp, err, out);
}

int uvgo_udp_bind(uintptr_t udp, uvgo_address address, int ipv6_only, int reuse_address, int reuse_port) {
  struct sockaddr_storage storage;
  unsigned flags =
      (ipv6_only ? UV_UDP_IPV6ONLY : 0) | (reuse_address ? UV_UDP_REUSEADDR : 0) | (reuse_port ? REUSE_PORT : 0);
  uvgo_fill_stdio();
  return uv_udp_bind((uv_udp_t*)udp, uvgo_to_sockaddr(&address, &storage), flags);
}

int uvgo_udp_connect(uintptr_t udp, uvgo_address address) {
  struct sockaddr_storage storage;
  return uv_udp_connect((uv_udp_t*)udp, uvgo_to_sockaddr(&address, &storage));
}

int uvgo_udp_address(uintptr_t udp, int remote, uvgo_address* out) {
  struct sockaddr_storage storage;
  int size = sizeof storage;
  int err = (remote ? uv_udp_getpeername : uv_udp_getsockname)((uv_udp_t*)udp, (struct sockaddr*)&storage, &size);
  if (err == 0) uvgo_from_sockaddr((struct sockaddr*)&storage, out);
  return err;
}

static void on_sent(uv_udp_send_t* request, int status) {
  uv_loop_t* loop = request->handle->loop;
  uintptr_t id = UVGO_ID(request);
  free(request);
  uvgo_deliver(loop, id, UVGO_DONE, status, NULL);
}

int uvgo_udp_send(uintptr_t udp, uintptr_t id, char* base, size_t size, uvgo_address to) {
  struct sockaddr_storage storage;
  uv_udp_send_t* request = malloc(sizeof *request + size + 1);  // the bytes follow the request
  if (request == NULL) return UV_ENOMEM;
  request->data = (void*)id;
  uv_buf_t buf = uv_buf_init((char*)(request + 1), (unsigned)size);
  if (size > 0) memcpy(buf.base, base, size);
  int err = uv_udp_send(request, (uv_udp_t*)udp, &buf, 1, uvgo_to_sockaddr(&to, &storage), on_sent);
  if (err < 0) free(request);
  return err;
}

int uvgo_udp_try_send(uintptr_t udp, char* base, size_t size, uvgo_address to) {
  struct sockaddr_storage storage;
  uv_buf_t buf = uv_buf_init(base, (unsigned)size);
  return uv_udp_try_send((uv_udp_t*)udp, &buf, 1, uvgo_to_sockaddr(&to, &storage));
}

int uvgo_udp_try_send_batch(uintptr_t udp, uvgo_datagram* datagrams, unsigned count) {
  typedef int (*try_send2)(uv_udp_t*, unsigned, uv_buf_t*[], unsigned[], struct sockaddr*[], unsigned);
  try_send2 send = (try_send2)UVGO_SINCE_50(uv_udp_try_send2);
  if (send == NULL) return UV_ENOSYS;
  uv_buf_t bufs[UVGO_MAX_BATCH];
  uv_buf_t* lists[UVGO_MAX_BATCH];
  unsigned lengths[UVGO_MAX_BATCH];
  struct sockaddr_storage storage[UVGO_MAX_BATCH];
  struct sockaddr* addresses[UVGO_MAX_BATCH];
  for (unsigned i = 0; i < count; i++) {
    bufs[i] = uv_buf_init(datagrams[i].base, (unsigned)datagrams[i].size);
    lists[i] = &bufs[i];
    lengths[i] = 1;
    addresses[i] = (struct sockaddr*)uvgo_to_sockaddr(&datagrams[i].to, &storage[i]);
  }
  return send((uv_udp_t*)udp, count, lists, lengths, addresses, 0);
}

int uvgo_udp_receive_start(uintptr_t udp) {
  int err = uv_udp_recv_start((uv_udp_t*)udp, lend_buffer, on_receive);
  if (err == 0) ((uvgo_udp*)udp)->receiving = 1;
  return err;
}

void uvgo_udp_receive_stop(uintptr_t udp) {
  uv_udp_recv_stop((uv_udp_t*)udp);
  ((uvgo_udp*)udp)->receiving = 0;
  keep_callbacks((uvgo_udp*)udp);
}

int uvgo_udp_set_batch(uintptr_t address, int count) {
  uvgo_udp* udp = (uvgo_udp*)address;
  uvgo_loop* loop = (uvgo_loop*)udp->uv.loop;
  if (!uv_udp_using_recvmmsg(&udp->uv)) return 0;
  if (count > 1 && loop->batch_buffer == NULL) {
    loop->batch_buffer = malloc((size_t)UVGO_MAX_BATCH * UVGO_DATAGRAM_SLOT);
    if (loop->batch_buffer == NULL) return UV_ENOMEM;
  }
  udp->batch = count;
  return 0;
}

int uvgo_udp_membership(uintptr_t udp, char* group, char* via, char* source, int join) {
  uv_membership change = join ? UV_JOIN_GROUP : UV_LEAVE_GROUP;
  return source == NULL ? uv_udp_set_membership((uv_udp_t*)udp, group, via, change)
                        : uv_udp_set_source_membership((uv_udp_t*)udp, group, via, source, change);
}

int uvgo_udp_multicast_interface(uintptr_t udp, char* via) {
  return uv_udp_set_multicast_interface((uv_udp_t*)udp, via);
}

int uvgo_udp_multicast_loop(uintptr_t udp, int on) { return uv_udp_set_multicast_loop((uv_udp_t*)udp, on); }

int uvgo_udp_multicast_ttl(uintptr_t udp, int ttl) { return uv_udp_set_multicast_ttl((uv_udp_t*)udp, ttl); }

int uvgo_udp_ttl(uintptr_t udp, int ttl) { return uv_udp_set_ttl((uv_udp_t*)udp, ttl); }

int uvgo_udp_broadcast(uintptr_t udp, int on) { return uv_udp_set_broadcast((uv_udp_t*)udp, on); }
