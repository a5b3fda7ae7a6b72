package websocket

import (
	"iter"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// Broadcast sends m to each of conns, such as [Server.Conns] or the keys of a map. The
// message is checked, compressed and framed once, except that a client has to mask its own.
//
// It waits for nobody. It skips a connection that is nil or closing, and drops one that
// is more than [Options.MaxUnsent] behind; no listener runs before it returns. It fails
// only with [ErrInvalidData], for text that is not UTF-8, and has then sent nothing.
func Broadcast(conns iter.Seq[*Conn], m Message) error {
	if err := m.check(); err != nil || conns == nil {
		return err
	}
	var (
		forms  []wireForm
		begun  bool
		atOnce bool
	)
	for c := range conns {
		if c == nil || c.makeReady() != nil {
			continue
		}
		if !begun {
			begun, atOnce = true, isFirstBroadcast(c.group.rt)
		}
		form := formFor(c, m, &forms)
		if form.masked {
			c.writeMessage(form.kind, form.payload)
		} else {
			c.socket.Write(form.frames)
		}
		if atOnce {
			c.sendNow()
		}
	}
	return nil
}

// A wireForm is a message as it goes to all the connections that have the same settings.
type wireForm struct {
	framing
	compress bool

	kind    byte
	payload []byte
	frames  []byte // nil if masked
}

// formFor finds the form of m that suits c among forms, or adds it.
func formFor(c *Conn, m Message, forms *[]wireForm) *wireForm {
	for i := range *forms {
		if form := &(*forms)[i]; form.framing == c.framing() && form.compress == c.compress {
			return form
		}
	}
	form := wireForm{framing: c.framing(), compress: c.compress}
	if form.kind, form.payload = m.encode(c.compress); !form.masked {
		form.frames = form.appendMessage(nil, form.kind, form.payload)
	}
	*forms = append(*forms, form)
	return &(*forms)[len(*forms)-1]
}

var broadcasting nodeish.Local[bool]

// isFirstBroadcast reports whether this callback has made none before. The first is sent
// at once, which spares each connection a buffer. Further ones wait in buffers until the
// callback returns, so that a burst takes one more system call for each connection.
func isFirstBroadcast(rt *nodeish.Runtime) bool {
	begun := broadcasting.Get(rt)
	if *begun {
		return false
	}
	*begun = true
	rt.NextTick(func() { *begun = false })
	return true
}
