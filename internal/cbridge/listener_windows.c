// libuv does the accepting, and a listener is the stream itself.

#include "handle.h"
#include "listener.h"

static void on_connection(uv_stream_t* server, int status) {
  uvgo_deliver(server->loop, UVGO_ID(server), UVGO_CONNECTION, status, NULL);
}

int uvgo_listen(uintptr_t stream, int backlog, uintptr_t* listener) {
  *listener = stream;
  return uv_listen((uv_stream_t*)stream, backlog, on_connection);
}

int uvgo_accept(uintptr_t listener, uintptr_t client) {
  return uv_accept((uv_stream_t*)listener, (uv_stream_t*)client);
}

void uvgo_listener_set_ref(uintptr_t listener, int ref) { uvgo_set_ref(listener, ref); }

void uvgo_listener_set_paused(uintptr_t listener, int paused) {
  (void)listener;
  (void)paused;
}

void uvgo_listener_close(uintptr_t listener) { (void)listener; }
