// The calls that cgo cannot make by itself: those that take a C callback, and
// the adapter's, which are static.

#include <stdint.h>

#include <hiredis/async.h>
#include <uv.h>

// adapter_libuv returns the release whose headers the adapter was compiled with.
unsigned adapter_libuv(void);

// attach runs the connection on the loop. Its callbacks get client, a cgo.Handle.
int attach(redisAsyncContext *connection, uv_loop_t *loop, uintptr_t client);

// send_command queues a command. Its one callback gets command, a cgo.Handle.
int send_command(redisAsyncContext *connection, uintptr_t command, int argc, const char **argv,
                 const size_t *lengths);
