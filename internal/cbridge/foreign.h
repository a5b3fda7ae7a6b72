// A loop whose address was given to a C library may hold handles and requests
// that Go knows nothing of.
#include "uvgo.h"

void* uvgo_loop_expose(uintptr_t loop);

// Stores the type names of up to most open handles, and returns how many.
int uvgo_foreign_handles(uintptr_t loop, const char** names, int most);
