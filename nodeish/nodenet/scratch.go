package nodenet

import "github.com/uvgo-dev/uvgo/nodeish"

// scratch holds the buffers that a runtime's TLS connections use within one call, so that an
// idle one owns none. There can be several, because a listener may encrypt its reply while
// the decrypted input still occupies one.
type scratch struct{ spare [][]byte }

const largestScratch = 256 << 10

var scratches nodeish.Local[scratch]

// get returns an empty buffer, which may be nil and may be grown by append.
func (s *scratch) get() (p []byte) {
	if last := len(s.spare) - 1; last >= 0 {
		p, s.spare[last], s.spare = s.spare[last], nil, s.spare[:last]
	}
	return p
}

func (s *scratch) put(p []byte) {
	if cap(p) <= largestScratch {
		s.spare = append(s.spare, p[:0])
	}
}
