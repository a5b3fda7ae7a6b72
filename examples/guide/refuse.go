package main

import (
	"context"
	"errors"
	"net/http"

	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// refuse answers for an error that is the client's fault, and returns any other.
func refuse(res *nodehttp.Response, err error) error {
	var status int
	switch {
	case errors.Is(err, stream.ErrTooLarge):
		status = http.StatusRequestEntityTooLarge
	case errors.Is(err, context.DeadlineExceeded):
		status = http.StatusRequestTimeout
	default:
		return err
	}
	if err := res.SetStatus(status); err != nil {
		return err
	}
	return res.SendString(http.StatusText(status) + "\n")
}
