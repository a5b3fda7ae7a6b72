package nodehttp_test

import (
	"bytes"
	"errors"
	"log"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

func assertDiscreet(t *testing.T, err error) {
	t.Helper()
	if assert.Error(t, err) {
		assert.NotContains(t, err.Error(), "hush")
	}
}

var secretFields = []string{"X: hush\x01", "hush hush", "Content-Length: hush", "Transfer-Encoding: hush", "Transfer-Encoding: hush, chunked", chunked + "\r\n\r\n0\r\nX: hush\x01"}

func TestNoErrorOfAServerQuotesAValue(t *testing.T) {
	s, responses := held(t, options{})
	errs := make(chan error, 1)
	s.do(func() { s.server.OnClientError(func(err error) { errs <- err }) })
	for _, field := range append(secretFields, "Host: hush") {
		s.send(head("POST", "/collect", "Cookie: hush", field)).rest()
		assertDiscreet(t, <-errs)
	}
	s.send(get("http://u:hush@h /")).rest()
	err := <-errs
	assertDiscreet(t, err)
	assert.ErrorIs(t, err, nodehttp.ErrMalformed)
	assert.ErrorAs(t, err, new(*http1.ParseError))

	s.send(get("/hold"))
	res := <-responses
	s.do(func() {
		for _, f := range (nodehttp.Header{{Name: "X", Value: "hush\n"}, {Name: "Cookie: hush"}, {Name: "Content-Length", Value: "hush"}, {Name: "Transfer-Encoding", Value: "hush"}}) {
			assertDiscreet(t, res.SetHeader(f.Name, f.Value))
			assertDiscreet(t, res.AddHeader(f.Name, f.Value))
			assertDiscreet(t, res.AddTrailer(f.Name, f.Value))
			assertDiscreet(t, res.WriteHead(200, nodehttp.Header{f}))
			assertDiscreet(t, res.WriteInformation(103, nodehttp.Header{f}))
		}
	})
}

func TestTheLogOmitsATargetsCredentials(t *testing.T) {
	var logged bytes.Buffer
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	s := serve(t, options{}, nodehttp.Async(func(*request, *response) error { return errors.New("boom") }))
	s.send(get("http://u:hush@h/a@b")).next()
	s.do(func() { assert.Contains(t, logged.String(), `GET "http://h/a@b": boom`) })
}

func TestNoErrorOfAClientQuotesAValue(t *testing.T) {
	withClient(t, clientOptions{}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		for _, field := range secretFields {
			url, _ := script(t, "HTTP/1.1 200 OK\r\nSet-Cookie: hush\r\n"+field+"\r\n\r\n")
			_, err := read(client.Get(url))
			assertDiscreet(t, err)
		}
		for _, url := range []string{"hush:hush@localhost", "ftp://hush:hush@localhost", "http://u:hush/x@localhost", "http://hush:hush@", "http://hush:hush@a b"} {
			assertDiscreet(t, nodetrace.Reason(client.Get(url)))
		}
		url, _ := script(t)
		for _, o := range []requestOptions{{Method: "hush hush"}, {Target: "http://u:hush@h/ "}, {Header: field("Cookie: hush", "")}, {Header: field("Cookie", "hush\n")}} {
			assertDiscreet(t, nodetrace.Reason(client.Do(url, o, nil)))
		}
	})
}
