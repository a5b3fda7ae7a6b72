#include <errno.h>

#include "uvgo.h"

// Codes that older headers lack, with the values that newer libraries give them.
#if defined(ENODATA) && !defined(_WIN32)
enum { UVGO_ENODATA = -ENODATA };
#else
enum { UVGO_ENODATA = -4024 };
#endif
#if defined(EUNATCH) && !defined(_WIN32)
enum { UVGO_EUNATCH = -EUNATCH };
#else
enum { UVGO_EUNATCH = -4023 };
#endif
#if defined(ENOEXEC) && !defined(_WIN32)
enum { UVGO_ENOEXEC = -ENOEXEC };
#else
enum { UVGO_ENOEXEC = -4022 };
#endif
