// Accepts the connections of a bound stream. Each one, and each failure, is an
// event of that stream.
#include "uvgo.h"

int uvgo_listen(uintptr_t stream, int backlog, uintptr_t* listener);

// Opens the new stream client on the connection that is being announced.
int uvgo_accept(uintptr_t listener, uintptr_t client);

void uvgo_listener_set_ref(uintptr_t listener, int ref);

// On Windows it does nothing: events go on, and Go puts off their uvgo_accept.
void uvgo_listener_set_paused(uintptr_t listener, int paused);

// Call just before closing the stream.
void uvgo_listener_close(uintptr_t listener);
