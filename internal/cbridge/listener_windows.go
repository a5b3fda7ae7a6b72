package cbridge

// PendingListener returns what accepts the sockets that an IPC pipe has received.
func (h Handle) PendingListener() Listener { return Listener(h) }
