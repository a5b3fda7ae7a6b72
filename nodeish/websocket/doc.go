// Package websocket is a WebSocket server and client (RFC 6455) on package nodehttp,
// over TCP or TLS, with permessage-deflate (RFC 7692).
//
// [Server.Mount] serves a path of an HTTP server, and [Client.Dial] connects to one.
// Both give a [Conn], which is read with [Conn.OnMessage] or by awaiting
// [Conn.Receive]. [Broadcast] sends one message to many. An idle connection owns no
// buffer, compressor, timer or goroutine.
//
// Everything here belongs to its runtime's loop. Each On… method returns a function
// that removes the listener. Whatever a peer does wrong closes only its connection,
// and is never an uncaught error.
package websocket
