package websocket

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

// A reading is all that a decoder makes of some bytes.
type reading struct {
	ops      []opcode
	payloads []string
	fault    *CloseError
}

func (r *reading) add(op opcode, payload []byte) {
	r.ops, r.payloads = append(r.ops, op), append(r.payloads, string(payload))
}

// decode gives wire to a decoder in pieces of at most piece() bytes. Each is lent, as a
// socket's are, and is overwritten afterwards.
func decode(r rules, wire []byte, piece func() int) (got reading) {
	d := decoder{rules: r}
	var units []unit
	for len(wire) > 0 && got.fault == nil {
		lent := bytes.Clone(wire[:min(piece(), len(wire))])
		wire = wire[len(lent):]
		for p := lent; len(p) > 0 && got.fault == nil; {
			var u unit
			if u, p, got.fault = d.next(p); u.op != opContinuation {
				units = append(units, u)
			}
		}
		clear(lent)
	}
	for _, u := range units {
		got.add(u.op, u.payload)
	}
	return got
}

func randomPieces(random *rand.Rand) func() int {
	return func() int { return 1 + random.IntN(1<<random.IntN(10)) }
}

// conversation returns valid frames of every kind, and what they mean.
func conversation(random *rand.Rand, r rules) (wire []byte, want reading) {
	f := framing{masked: r.masked}
	for range 1 + random.IntN(4) {
		m := Message{Binary: random.IntN(2) == 0}
		for range random.IntN(1 << random.IntN(9)) {
			m.Data = utf8.AppendRune(m.Data, []rune("aé€😀\uFFFD")[random.IntN(5)])
		}
		kind, payload := m.encode(r.compress)
		op := opcode(kind & opcodeBits)
		for ; random.IntN(2) == 0; kind = byte(opContinuation) {
			cut := random.IntN(len(payload) + 1)
			wire, payload = f.appendFrame(wire, kind, payload[:cut]), payload[cut:]
			if random.IntN(2) == 0 {
				control, body := opPing+opcode(random.IntN(2)), []byte(strings.Repeat("\xff", random.IntN(126)))
				wire = f.appendFrame(wire, finalBit|byte(control), body)
				want.add(control, body)
			}
		}
		wire = f.appendFrame(wire, finalBit|kind, payload)
		want.add(op, m.Data)
	}
	return wire, want
}

func rulesFor(seed uint64) rules {
	return rules{masked: seed&1 != 0, compress: seed&2 != 0, limit: 2000}
}

func TestDecodesFramesSplitAnywhere(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		wire, want := conversation(random, rulesFor(seed))
		require.Equal(t, want, decode(rulesFor(seed), wire, randomPieces(random)), "seed %d", seed)
	}
}

func FuzzFrames(f *testing.F) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		wire, _ := conversation(random, rulesFor(seed))
		f.Add(bytes.Clone(wire), seed)
		wire[random.IntN(len(wire))] ^= 1 << random.IntN(8)
		f.Add(wire, seed)
	}
	f.Fuzz(func(t *testing.T, wire []byte, seed uint64) {
		r := rulesFor(seed)
		whole := decode(r, wire, func() int { return len(wire) })
		require.Equal(t, whole, decode(r, wire, randomPieces(rand.New(rand.NewPCG(seed, 1)))))
		for i, payload := range whole.payloads {
			op := whole.ops[i]
			require.LessOrEqual(t, len(payload), r.limit)
			require.True(t, op != opText || utf8.ValidString(payload))
			require.True(t, !op.isControl() || len(payload) <= longestShort)
			if op == opClose {
				outcome := parseClose([]byte(payload))
				require.LessOrEqual(t, len(closePayload(outcome.Code, outcome.Reason)), longestShort)
			}
		}
	})
}

func FuzzOffers(f *testing.F) {
	f.Add(`x; y="a,\"b", permessage-deflate; server_max_window_bits="15"; client_max_window_bits`)
	f.Fuzz(func(t *testing.T, offers string) {
		if answer := answerOffers(offers); answer != "" {
			require.True(t, acceptsTerms(split(answer, ',')))
			require.Contains(t, strings.ToLower(offers), "permessage-deflate")
		}
	})
}
