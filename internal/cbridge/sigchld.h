#include "uvgo.h"

// Makes SIGCHLD reach both libuv and Go, and keeps libuv from ever installing its
// own handler. It fails with the code below while the signal is ignored. Calls
// must not overlap.
int uvgo_share_sigchld(void);

// Not one of libuv's codes.
enum { UVGO_SIGCHLD_IGNORED = -5000 };
