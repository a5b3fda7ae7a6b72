package main

import (
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

const (
	longestPassword = 1024
	uploadTimeout   = 10 * time.Second
)

// newServer returns a server that answers each request with a hash of its body.
func newServer(rt *nodeish.Runtime) *nodehttp.Server {
	handler := nodehttp.Async(func(req *nodehttp.Request, res *nodehttp.Response) error {
		password, err := nodeish.Timeout(rt, uploadTimeout, func() ([]byte, error) {
			return stream.ReadAll(req.Body(), longestPassword).Await()
		}).Await()
		if err != nil {
			return refuse(res, err)
		}
		hash, err := hashPassword(rt, string(password)).Await()
		if err != nil {
			return err
		}
		return res.SendString(hash + "\n")
	})
	return nodehttp.NewServer(rt, nodehttp.ServerOptions{}, handler)
}
