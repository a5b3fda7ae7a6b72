package websocket

import (
	"encoding/binary"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// Once pongBacklog bytes wait to be sent, only the newest ping is answered, as RFC 6455
// allows. A peer that pings and never reads thus cannot fill memory.
const pongBacklog = 256 << 10

type pendingPing struct {
	op     *nodeish.Operation[nodeish.Void]
	number uint64 // which is the payload
}

// Ping sends a ping, and returns a promise for the peer's answer. It rejects as Send
// fails, or when the connection closes. [Options.IdleTimeout] pings without it.
func (c *Conn) Ping() *nodeish.Promise[nodeish.Void] {
	op := nodeish.NewOperation[nodeish.Void](c.group.rt)
	if !op.Pending() {
		return op.Promise()
	}
	if err := c.makeReady(); err != nil {
		op.Settle(nodeish.Void{}, err)
		return op.Promise()
	}
	x := c.needExtras()
	x.pingsSent++
	waiting := x.pings.Push(pendingPing{op, x.pingsSent})
	op.OnCancel(func() { x.pings.Remove(waiting) })
	c.writeControl(opPing, binary.BigEndian.AppendUint64(nil, x.pingsSent))
	return op.Promise()
}

// heardPong settles the earlier pings too, since a peer may answer only the newest.
func (c *Conn) heardPong(payload []byte) {
	x := c.extras
	if x == nil || len(payload) != 8 {
		return
	}
	number := binary.BigEndian.Uint64(payload)
	for number <= x.pingsSent && !x.pings.Empty() && x.pings.First().Value.number <= number {
		x.pings.Pop().op.Settle(nodeish.Void{}, nil)
	}
}

func (c *Conn) answerPing(payload []byte) {
	switch {
	case !c.canSend():
	case c.socket.NeedsDrain() && c.socket.WritableLength() >= pongBacklog:
		c.needExtras().owedPong = new(payload)
	default:
		c.payPong()
		c.writeControl(opPong, payload)
	}
}

func (c *Conn) payPong() {
	if x := c.extras; x != nil && x.owedPong != nil {
		c.writeControl(opPong, *x.owedPong)
		x.owedPong = nil
	}
}
