package bridge

import (
	"errors"
	"net/http"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// maxHeadBytes is generous, since Node puts no limit on the head that a server sends.
const maxHeadBytes = 16 << 20

var errAfterResponse = errors.New("gojaloop: the handler wrote past the end of its response")

// A relay decodes the bytes that a script's ServerResponse writes, and repeats them on a nodehttp response.
type relay struct {
	decoder http1.Decoder
	res     *nodehttp.Response
	body    stream.Writable
	// waiting answers the write for which the body had no room.
	waiting func(error)
}

// Relay returns a stream that takes the bytes of a response to a request with that method, and
// sends that response as res. Destroying it before the response's end breaks the connection.
func Relay(rt *nodeish.Runtime, method string, res *nodehttp.Response) stream.Writable {
	r := &relay{res: res, body: res.Body()}
	r.decoder.ExpectResponse(method)
	r.decoder.SetMaxHeaderBytes(maxHeadBytes)
	wire := stream.NewWritable(rt, stream.Config{Write: r.write, Final: r.final, Destroy: r.destroy})
	r.body.OnDrain(func() {
		if done := r.waiting; done != nil {
			r.waiting = nil
			done(nil)
		}
	})
	res.OnAbort(wire.Destroy)
	return wire
}

func (r *relay) write(p []byte, done func(error)) {
	var event http1.Event
	var err error
	for len(p) > 0 && err == nil {
		if r.body.WritableEnded() {
			err = errAfterResponse
		} else if p, err = r.decoder.Next(p, &event); err == nil {
			err = r.repeat(&event, len(p) == 0)
		}
	}
	if err == nil && !r.body.WritableEnded() && r.body.NeedsDrain() {
		r.waiting = done
		return
	}
	done(err)
}

// repeat sends one part of the response. If nothing follows a head yet, the script has flushed it.
func (r *relay) repeat(event *http1.Event, nothingFollows bool) error {
	switch event.Kind {
	case http1.HeadEvent:
		if event.Head.Status < http.StatusOK {
			return r.res.WriteInformation(event.Head.Status, headerOf(event.Head.Fields))
		}
		if err := r.writeHead(&event.Head); err != nil {
			return err
		}
		if nothingFollows && !event.Last {
			r.res.FlushHeaders()
		}
	case http1.DataEvent:
		r.body.Write(event.Data)
	case http1.TrailerEvent:
		for name, value := range event.Trailer.All() {
			if err := r.res.AddTrailer(name, value); err != nil {
				return err
			}
		}
	case http1.NoEvent:
	}
	if event.Last {
		r.body.End()
	}
	return nil
}

func (r *relay) writeHead(head *http1.Head) error {
	header := headerOf(head.Fields).EndToEnd()
	if http1.HasToken(head.Fields.Get("Connection"), "close") {
		header.Add("Connection", "close")
	}
	return errors.Join(r.res.WriteHead(head.Status, header), r.res.SetReason(head.Reason))
}

func (r *relay) final(done func(error)) {
	err := r.decoder.Finish()
	if err == nil && r.res.HeadersSent() { // the script may have removed the body's framing
		r.body.End()
	}
	done(err)
}

func (r *relay) destroy(err error, done func(error)) {
	if !r.body.WritableEnded() {
		r.body.Destroy(err)
	}
	done(nil)
}

func headerOf(fields http1.Fields) (header nodehttp.Header) {
	for name, value := range fields.All() {
		header.Add(name, value)
	}
	return header
}
