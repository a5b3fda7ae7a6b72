package main

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func TestAServerSurvivesItsDescriptorLimit(t *testing.T) {
	t.Setenv(actAsJsrun, "1")
	server := uvtest.StartCrampedServer(t, "-e", `
		const server = http.createServer((req, res) => res.end('ok'));
		server.listen(0, '127.0.0.1', () => console.log('listening on 127.0.0.1:' + server.address().port))`)
	early := server.DialHTTP(t)
	assert.Equal(t, http.StatusOK, early.Get(t, "/"))
	server.Crowd(t, func() { assert.Equal(t, http.StatusOK, early.Get(t, "/")) })
	assert.Equal(t, http.StatusOK, server.DialHTTP(t).Get(t, "/"))
}
