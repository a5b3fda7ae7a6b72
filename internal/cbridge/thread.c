#include "thread.h"

#include <stdlib.h>

// Never freed, so that no later thread can have the same address. pthread_self
// and the addresses of thread-local variables are both reused.
static _Thread_local void* token;

void* uvgo_thread_token(void) {
  if (token == NULL) token = malloc(1);
  return token;
}
