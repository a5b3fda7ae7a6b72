package nodehttp_test

import (
	"context"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

func causeOnceDone(ctx context.Context) error {
	<-ctx.Done()
	return context.Cause(ctx)
}

func TestARequestsContextEndsWhatItsHandlerAwaits(t *testing.T) {
	began, result := make(chan struct{}), make(chan error)
	s := serve(t, options{}, nodehttp.Async(func(req *request, _ *response) (err error) {
		rt := req.Socket().Runtime()
		close(began)
		rt.RunWith(req.Context(), func() { _, err = rt.Sleep(time.Hour).Await() })
		result <- err
		return nil
	}))
	w := s.send(get("/"))
	<-began
	must(w.Close())
	assert.ErrorIs(t, <-result, nodehttp.ErrAborted)
}

func TestARequestsContextIsTheSameWheneverItIsAskedFor(t *testing.T) {
	type asking struct {
		req *request
		res *response
	}
	arrived := make(chan asking, 1)
	s := serve(t, options{}, func(req *request, res *response) { arrived <- asking{req, res} })
	for _, early := range []func(*request){func(*request) {}, func(r *request) { r.Header() }, func(r *request) { assert.NoError(t, r.Context().Err()) }} {
		for _, field := range []string{"A: b", closing} {
			w := s.send(get("/", field))
			x := <-arrived
			var ctx context.Context
			s.do(func() { early(x.req); must(x.res.SendString("done")) })
			assert.Equal(t, "200 done", w.next())
			s.do(func() {
				ctx = x.req.Context()
				assert.Same(t, ctx, x.req.Context())
				assert.Equal(t, "h", x.req.Header().Get("Host"))
			})
			assert.Equal(t, context.Canceled, causeOnceDone(ctx))

			w = s.send(get("/", field))
			x = <-arrived
			left := make(chan struct{})
			s.do(func() { early(x.req); x.res.OnAbort(func(error) { close(left) }) })
			must(w.Close())
			<-left
			s.do(func() { assert.ErrorIs(t, context.Cause(x.req.Context()), nodehttp.ErrAborted) })
		}
	}
}

func TestARequestsContextOutlastsAPipeIntoItsResponse(t *testing.T) {
	contexts := make(chan context.Context, 1)
	s := serve(t, options{}, nodehttp.Async(func(req *request, res *response) (err error) {
		rt := req.Socket().Runtime()
		source, feed := stream.NewReadable(rt, stream.Config{})
		feed.Push(make([]byte, 8<<20))
		feed.End()
		rt.RunWith(req.Context(), func() { _, err = stream.Pipe(res.Body(), source).Await() })
		assert.NoError(t, err)
		contexts <- req.Context()
		return nil
	}))
	assert.EqualValues(t, 8<<20, uvtest.Must(io.Copy(io.Discard, s.send(get("/")).head().Body)))
	assert.Equal(t, context.Canceled, causeOnceDone(<-contexts))
}

func TestAnUpgradesContextEndsWithItsSocket(t *testing.T) {
	s := serve(t, options{}, routes)
	contexts := make(chan context.Context, 1)
	s.do(func() {
		s.server.OnUpgrade(func(req *request, socket *nodenet.Socket) {
			stream.Pipe(socket, socket)
			contexts <- req.Context()
		})
	})
	w := s.send(get("/", upgrading...))
	ctx := <-contexts
	assert.NoError(t, ctx.Err())
	must(w.CloseWrite())
	assert.ErrorIs(t, causeOnceDone(ctx), nodehttp.ErrAborted)
}

func TestAHijackedRequestsContextEndsWithItsSocket(t *testing.T) {
	contexts := make(chan context.Context, 1)
	hijacker := nodehttp.FromHTTP(http.HandlerFunc(func(w writer, r *http.Request) {
		conn, _, err := w.(http.Hijacker).Hijack()
		must(err)
		defer conn.Close()
		assert.NoError(t, r.Context().Err())
	}))
	serve(t, options{}, func(req *request, res *response) {
		contexts <- req.Context()
		req.Socket().Runtime().RunWith(req.Context(), func() { hijacker(req, res) })
	}).send(get("/")).rest()
	assert.ErrorIs(t, causeOnceDone(<-contexts), nodehttp.ErrAborted)
}
