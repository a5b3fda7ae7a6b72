#include "foreign.h"

#include "pool.h"

void* uvgo_loop_expose(uintptr_t loop) {
  ((uvgo_loop*)loop)->is_exposed = 1;
  uvgo_pool_share();
  return (void*)loop;
}

typedef struct {
  const char** names;
  int count, most;
} name_list;

static void add_name(uv_handle_t* handle, void* arg) {
  name_list* list = arg;
  if (list->count < list->most) list->names[list->count++] = uv_handle_type_name(handle->type);
}

int uvgo_foreign_handles(uintptr_t loop, const char** names, int most) {
  name_list list = {names, 0, most};
  uv_walk((uv_loop_t*)loop, add_name, &list);
  return list.count;
}
