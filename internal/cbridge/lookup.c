#include "lookup.h"

#include "pool.h"

static void finish(uv_loop_t* loop, uv_req_t* request, int status, uvgo_lookup_result* result) {
  uvgo_pool_count(-1);
  uvgo_deliver(loop, UVGO_ID(request), UVGO_DONE, status == UV_EAI_CANCELED ? UV_ECANCELED : status, result);
  free(request);
}

static void on_addresses(uv_getaddrinfo_t* request, int status, struct addrinfo* list) {
  uvgo_lookup_result result = {.host = list != NULL ? list->ai_canonname : NULL, .list = list};
  finish(request->loop, (uv_req_t*)request, status, &result);
  uv_freeaddrinfo(list);
}

static void on_names(uv_getnameinfo_t* request, int status, const char* host, const char* service) {
  uvgo_lookup_result result = {.host = host, .service = service};
  finish(request->loop, (uv_req_t*)request, status, &result);
}

static int submitted(void* request, int err, uintptr_t* out) {
  if (err < 0) {
    free(request);
    return err;
  }
  uvgo_pool_count(1);
  *out = (uintptr_t)request;
  return 0;
}

int uvgo_getaddrinfo(uintptr_t loop, uintptr_t id, const char* host, const char* service, int version, int datagram,
                     int flags, uintptr_t* out) {
  uv_getaddrinfo_t* request = uvgo_new(sizeof *request, id);
  if (request == NULL) return UV_ENOMEM;
  struct addrinfo hints = {.ai_flags = flags, .ai_socktype = datagram ? SOCK_DGRAM : SOCK_STREAM};
  hints.ai_family = version == 4 ? AF_INET : version == 6 ? AF_INET6 : AF_UNSPEC;
  if (*host == 0) host = NULL;
  if (*service == 0) service = NULL;
  return submitted(request, uv_getaddrinfo((uv_loop_t*)loop, request, on_addresses, host, service, &hints), out);
}

int uvgo_getnameinfo(uintptr_t loop, uintptr_t id, uvgo_address address, int flags, uintptr_t* out) {
  struct sockaddr_storage storage;
  uv_getnameinfo_t* request = uvgo_new(sizeof *request, id);
  if (request == NULL) return UV_ENOMEM;
  const struct sockaddr* to = uvgo_to_sockaddr(&address, &storage);
  return submitted(request, uv_getnameinfo((uv_loop_t*)loop, request, on_names, to, flags), out);
}

int uvgo_next_address(uvgo_lookup_result* result, uvgo_address* out) {
  if (result->list == NULL) return 0;
  uvgo_from_sockaddr(result->list->ai_addr, out);
  result->list = result->list->ai_next;
  return 1;
}
