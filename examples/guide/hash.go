package main

import (
	"context"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"fmt"

	"github.com/uvgo-dev/uvgo/nodeish"
)

const iterations = 600_000

// hashPassword returns a promise for "salt:hash". The work is slow by design,
// so it runs on a goroutine while the loop serves other clients.
func hashPassword(rt *nodeish.Runtime, password string) *nodeish.Promise[string] {
	return nodeish.Go(rt, func(context.Context) (string, error) {
		salt := rand.Text()
		key, err := pbkdf2.Key(sha256.New, password, []byte(salt), iterations, sha256.Size)
		return fmt.Sprintf("%s:%x", salt, key), err
	})
}
