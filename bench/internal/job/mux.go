//go:build linux

package job

import (
	"io"
	"net/http"
)

// Hello is examples/hello as a handler of net/http.
func Hello(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain")
	w.Header().Set("X-Pid", Pid)
	_, _ = io.WriteString(w, Greeting) // the load notices if it is lost
}

// Mux returns the routes that run unchanged on several servers.
func Mux() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", Hello)
	mux.HandleFunc("GET /hello/{name}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		_, _ = io.WriteString(w, "Hello, "+r.PathValue("name")+"!")
	})
	return mux
}
