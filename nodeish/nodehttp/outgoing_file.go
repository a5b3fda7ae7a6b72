package nodehttp

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/uv"
)

// SendFile sends count bytes of file, from offset on, as the whole body, and ends
// the message. It sets Content-Length, and fails as SetHeader and Send do. The file
// must stay open until the promise has settled. If it cannot be read to that
// length, the connection is closed. [nodenet.Socket.SendFile] says what it costs.
func (m *outgoing) SendFile(file *nodefs.File, offset, count int64) *nodeish.Promise[nodeish.Void] {
	return nodeish.Spawn(m.socket.Runtime(), func() error {
		if file == nil || offset < 0 || count < 0 {
			return fmt.Errorf("nodehttp: send file: the file is nil, or the range is negative: %w", uv.EINVAL)
		}
		if err := cmp.Or(m.writable(), m.SetHeader("Content-Length", strconv.FormatInt(count, 10))); err != nil {
			return err
		}
		m.FlushHeaders()
		var err error
		if !m.dropsBody() {
			m.sendingFile = true
			_, err = m.socket.SendFile(file, offset, count).Await()
			m.sendingFile = false
			_, _, _ = m.encoder.Frame(nil, count) // it is the length that was announced
		}
		if err == nil {
			err = m.Send(nil)
		} else if m.socket.Destroyed() {
			return cmp.Or(m.err, aborted(err))
		}
		if err != nil {
			m.giveUp(err)
		}
		return err
	})
}
