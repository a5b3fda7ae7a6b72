// Every use of a libuv field that its documentation does not offer. No other file
// names one, so this is all that must be checked against a new release. libuv keeps
// the layout of its structures within version 1, but not their meaning.
#ifndef UVGO_PRIVATE_H
#define UVGO_PRIVATE_H

#include "uvgo.h"

// The short cut for TCP reads, in readable.c. The build tag uvgo_plain leaves it out.
#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__)) && !defined(UVGO_PLAIN)
#define UVGO_READS_DIRECTLY

// The short cut has been tested on releases up to 1.52, and is not taken on later ones.
static inline int uvgo_knows_pending_queue(void) { return uv_version() < 0x013500; }

// The link of a libuv queue, whose type differs between its versions.
typedef struct __attribute__((may_alias)) uvgo_link {
  struct uvgo_link *next, *previous;
} uvgo_link;

// Fields: pending_queue of uv_loop_t, and poll_cb and io_watcher.pending_queue of
// uv_poll_t. libuv has no public hook between the poll and the pending callbacks, and
// the check phase would be too late for the writes and shutdowns that a read callback
// starts. So this puts callback at the front of libuv's queue of pending callbacks.
// carrier is a poll handle that serves only for that, and is never started.
static inline void uvgo_call_after_poll(uv_poll_t* carrier, uv_poll_cb callback) {
  uvgo_link* head = (uvgo_link*)&carrier->loop->pending_queue;
  uvgo_link* own = (uvgo_link*)&carrier->io_watcher.pending_queue;
  if (own->next != own) return;
  carrier->poll_cb = callback;
  *own = (uvgo_link){head->next, head};
  head->next->previous = own;
  head->next = own;
}
#endif

// The rest work around faults of libuv, and are in every build.

// Fields: alloc_cb and recv_cb of uv_udp_t. They must stay set while the handle is not
// receiving. libuv 1.52 calls them after an ICMP error even then, and every release
// drops the rest of a batch once they are null.
static inline void uvgo_udp_keep_callbacks(uv_udp_t* udp, uv_alloc_cb lend, uv_udp_recv_cb receive) {
  udp->alloc_cb = lend;
  udp->recv_cb = receive;
}

// Field: ipc of uv_pipe_t, which is offered only for reading. libuv will not listen on
// an IPC pipe, although it is the connections that carry handles.
static inline void uvgo_pipe_allow_listening(uv_pipe_t* pipe) { pipe->ipc = 0; }

// Field: flags of uv_pipe_t. uv_pipe_pending_instances marks a Windows pipe as a server,
// and closing a server that is not bound follows a null pointer. So a failed bind
// puts the earlier flags back.
static inline unsigned uvgo_pipe_flags(const uv_pipe_t* pipe) { return pipe->flags; }
static inline void uvgo_pipe_restore_flags(uv_pipe_t* pipe, unsigned flags) { pipe->flags = flags; }

#ifdef _WIN32
// Fields: socket and recv_req of uv_udp_t. uv_close waits for the pending receive and
// counts on closesocket to end it, which does not happen while the socket has a duplicate.
static inline void uvgo_udp_end_pending_receive(uv_udp_t* udp) {
  if (udp->socket != INVALID_SOCKET) CancelIoEx((HANDLE)udp->socket, &udp->recv_req.u.io.overlapped);
}

// Field: pipe.conn.ipc_remote_pid of uv_pipe_t. A socket is duplicated for one process,
// and older releases assume that the peer of an adopted pipe is the parent.
static inline DWORD* uvgo_pipe_peer(uv_pipe_t* pipe) { return &pipe->pipe.conn.ipc_remote_pid; }
#else
// Field: flags of uv_udp_t. uv_udp_open does not look at the socket's family, so the
// option setters would use IPv4's options on an IPv6 socket.
static inline void uvgo_udp_mark_ipv6(uv_udp_t* udp) {
  enum { HANDLE_IPV6 = 0x00400000 };
  udp->flags |= HANDLE_IPV6;
}
#endif

#endif
