#include "system.h"

#include "newer.h"

int uvgo_available_memory(uint64_t* out) {
  typedef uint64_t (*get_available_memory)(void);
  get_available_memory get = (get_available_memory)UVGO_SINCE_45(uv_get_available_memory);
  if (get == NULL) return UV_ENOSYS;
  *out = get();
  return 0;
}

int uvgo_thread_usage(uv_rusage_t* out) {
  typedef int (*getrusage_thread)(uv_rusage_t*);
  getrusage_thread get = (getrusage_thread)UVGO_SINCE_50(uv_getrusage_thread);
  return get == NULL ? UV_ENOSYS : get(out);
}

int uvgo_find_user(uv_passwd_t* out, unsigned uid) {
  typedef int (*get_passwd2)(uv_passwd_t*, uv_uid_t);
  get_passwd2 get = (get_passwd2)UVGO_SINCE_45(uv_os_get_passwd2);
  return get == NULL ? UV_ENOSYS : get(out, (uv_uid_t)uid);
}

int uvgo_find_group(uvgo_group* out, unsigned gid) {
  typedef int (*get_group)(uvgo_group*, uv_uid_t);
  get_group get = (get_group)UVGO_SINCE_45(uv_os_get_group);
  return get == NULL ? UV_ENOSYS : get(out, (uv_uid_t)gid);
}

void uvgo_free_group(uvgo_group* group) {
  typedef void (*free_group)(uvgo_group*);
  free_group release = (free_group)UVGO_SINCE_45(uv_os_free_group);
  if (release != NULL) release(group);
}

void uvgo_interface_prefix(uv_interface_address_t* from, uvgo_address* address, uvgo_address* mask) {
  uvgo_from_sockaddr((struct sockaddr*)&from->address, address);
  from->netmask.netmask4.sin_family = from->address.address4.sin_family;  // the BSDs leave it zero
  uvgo_from_sockaddr((struct sockaddr*)&from->netmask, mask);
}
