#include "address.h"

// uv_group_t, which headers before 1.45 lack.
typedef struct {
  char* name;
  unsigned long gid;
  char** members;
} uvgo_group;

int uvgo_available_memory(uint64_t* out);
int uvgo_thread_usage(uv_rusage_t* out);
int uvgo_find_user(uv_passwd_t* out, unsigned uid);
int uvgo_find_group(uvgo_group* out, unsigned gid);
void uvgo_free_group(uvgo_group* group);
void uvgo_interface_prefix(uv_interface_address_t* from, uvgo_address* address, uvgo_address* mask);
