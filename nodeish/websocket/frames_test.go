package websocket_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/nodeish/websocket"
)

func TestEchoesEveryFormOfLength(t *testing.T) {
	inBothRoles(t, options{}, func(conn *websocket.Conn, p *peer) {
		echo(conn)
		for _, size := range []int{0, 1, 7, 8, 9, 125, 126, 127, 0xffff, 0x10000, 300_001} {
			frames := []frame{{fin | data, noise(size)}, {fin | text, strings.Repeat("x", size)}}
			p.send(frames...)
			p.expect(frames...)
		}
	})
}

func TestJoinsFragmentsAroundControlFrames(t *testing.T) {
	inBothRoles(t, options{}, func(conn *websocket.Conn, p *peer) {
		echo(conn)
		longest := noise(125)
		wire := encode(p.masks, frame{text, "a\xf0\x9f"}, frame{ping, longest}, frame{more, ""}, frame{pong, "unasked"},
			frame{more, "\x98"}, frame{fin | more, "\x80z"})
		for _, b := range wire {
			p.socket.Write([]byte{b})
			p.turn()
		}
		p.expect(frame{pong, longest}, frame{fin | text, "a😀z"})
	})
}

func TestSendsFragments(t *testing.T) {
	inBothRoles(t, options{FragmentSize: 2}, func(conn *websocket.Conn, p *peer) {
		for _, s := range []string{"abcde", "ab", ""} {
			require.NoError(p, conn.Send(websocket.Text(s)))
		}
		p.expect(frame{text, "ab"}, frame{more, "cd"}, frame{fin | more, "e"}, frame{fin | text, "ab"}, frame{fin | text, ""})
		p.sync()
	})
}

func TestClientChangesItsMaskAndLeavesTheMessageAlone(t *testing.T) {
	run(t, func(l *lab) {
		conn, p := l.ourClient(options{})
		m, keys := websocket.Text("x"), map[string]bool{}
		for range 8 {
			require.NoError(l, conn.Send(m))
			keys[string(p.take(7)[2:6])] = true
		}
		assert.Greater(l, len(keys), 6)
		assert.Equal(l, websocket.Text("x"), m)
	})
}

func TestClosesOnAFault(t *testing.T) {
	const limit = 1000
	type wire func(masked bool) []byte
	frames := func(f ...frame) wire { return func(masked bool) []byte { return encode(masked, f...) } }
	announce := func(first byte, length uint64, width int) wire {
		return func(masked bool) []byte { return header(first, length, width, masked) }
	}
	type fault struct {
		wire     wire
		code     websocket.CloseCode
		cause    string
		compress bool
	}
	faults := map[string]fault{
		"wrong masking":         {func(masked bool) []byte { return encode(!masked, frame{fin | text, "x"}) }, 1002, "masked", false},
		"RSV1":                  {frames(frame{fin | rsv1 | text, "x"}), 1002, "reserved bit", false},
		"RSV2":                  {frames(frame{fin | 0x20 | text, "x"}), 1002, "reserved bit", true},
		"RSV3":                  {frames(frame{fin | 0x10 | text, "x"}), 1002, "reserved bit", true},
		"RSV1 on a ping":        {frames(frame{ping | rsv1, ""}), 1002, "reserved bit", true},
		"RSV1 on a fragment":    {frames(frame{rsv1 | text, ""}, frame{fin | rsv1, ""}), 1002, "reserved bit", true},
		"long ping":             {frames(frame{ping, noise(126)}), 1002, "longer than 125", false},
		"long close":            {frames(closeFrame(1000, strings.Repeat("x", 124))), 1002, "longer than 125", false},
		"fragmented ping":       {frames(frame{ping &^ fin, ""}), 1002, "fragmented", false},
		"stray fragment":        {frames(frame{fin | more, "x"}), 1002, "continues no message", false},
		"nested message":        {frames(frame{text, "x"}, frame{fin | data, "y"}), 1002, "inside another", false},
		"125 in 16 bits":        {announce(fin|data, 125, 2), 1002, "shortest form", false},
		"65535 in 64 bits":      {announce(fin|data, 0xffff, 8), 1002, "shortest form", false},
		"negative length":       {announce(fin|data, 1<<63, 8), 1002, "highest bit", false},
		"half a code":           {frames(frame{closing, "\x03"}), 1002, "half a code", false},
		"bad reason":            {frames(closeFrame(1000, "\xff")), 1007, "reason is not UTF-8", false},
		"bad text":              {frames(frame{fin | text, "\xc0\xaf"}), 1007, "not UTF-8", false},
		"cut character":         {frames(frame{text, "\xe2"}, frame{fin | more, "\x82"}), 1007, "not UTF-8", false},
		"surrogate, unfinished": {frames(frame{text, "ok\xed"}, frame{more, "\xa0"}), 1007, "not UTF-8", false},
		"past U+10FFFF, in half a frame": {
			func(masked bool) []byte {
				b := encode(masked, frame{fin | text, "\xf4\x90\x80\x80"})
				return b[:len(b)-2]
			}, 1007, "not UTF-8", false,
		},
		"bad text, compressed":   {frames(frame{fin | rsv1 | text, squeeze("\xff")}), 1007, "not UTF-8", true},
		"corrupt deflate":        {frames(frame{fin | rsv1 | data, "\xff\xff"}), 1007, "corrupt", true},
		"cut deflate":            {frames(frame{fin | rsv1 | data, squeeze(noise(500))[:100]}), 1007, "corrupt", true},
		"announced past limit":   {announce(fin|data, limit+1, 2), 1009, "1000 bytes", false},
		"announced beyond reach": {announce(fin|data, 1<<63-1, 8), 1009, "1000 bytes", false},
		"fragments past limit": {
			func(masked bool) []byte {
				return append(encode(masked, frame{data, noise(limit)}), header(more, 1, 0, masked)...)
			}, 1009, "1000 bytes", false,
		},
		"inflates past limit":   {frames(frame{fin | rsv1 | data, squeeze(strings.Repeat("x", limit+1))}), 1009, "1000 bytes", true},
		"compressed past limit": {announce(fin|rsv1|data, 2*limit, 2), 1009, "1000 bytes", true},
	}
	for _, op := range []byte{3, 7, 11, 15} {
		faults[fmt.Sprint("opcode ", op)] = fault{frames(frame{fin | op, ""}), 1002, "reserved opcode", false}
	}
	for _, code := range []websocket.CloseCode{0, 999, 1004, 1005, 1006, 1015, 2999, 5000, 65535} {
		faults[fmt.Sprint("code ", code)] = fault{frames(closeFrame(code, "")), 1002, "code that is not allowed", false}
	}
	sentinels := map[websocket.CloseCode]error{1002: websocket.ErrProtocol, 1007: websocket.ErrInvalidData, 1009: websocket.ErrTooLarge}
	for name, f := range faults {
		t.Run(name, func(t *testing.T) {
			inBothRoles(t, options{MaxMessageSize: limit, Compress: f.compress}, func(conn *websocket.Conn, p *peer) {
				echo(conn)
				p.send(frame{fin | text, "before"})
				p.socket.Write(f.wire(p.masks))
				outcome := await(p.lab, conn.Wait())
				assert.Equal(p, f.code, outcome.Code)
				assert.ErrorIs(p, outcome, sentinels[f.code])
				assert.ErrorContains(p, outcome, f.cause)
				p.send(frame{fin | text, "after"}, frame{ping, ""})
				p.expect(frame{fin | text, "before"}, closeFrame(f.code, outcome.Reason))
				p.expectEnd()
			})
		})
	}
}

func TestTakesAMessageOfExactlyTheLimit(t *testing.T) {
	inBothRoles(t, options{MaxMessageSize: 1000, Compress: true}, func(conn *websocket.Conn, p *peer) {
		want := noise(1000)
		p.send(frame{data, want[:999]}, frame{ping, noise(125)}, frame{fin | more, want[999:]}, frame{fin | rsv1 | data, squeeze(want)})
		for range 2 {
			assert.Equal(p, want, string(await(p.lab, conn.Receive()).Data))
		}
	})
}

func TestTheDefaultLimitIs16MiB(t *testing.T) {
	run(t, func(l *lab) {
		conn, p := l.ourClient(options{})
		p.socket.Write(header(fin|data, 16<<20, 8, false))
		p.socket.Write(make([]byte, 16<<20))
		assert.Equal(l, 16<<20, cap(await(l, conn.Receive()).Data))
		p.socket.Write(header(fin|data, 16<<20+1, 8, false))
		assert.ErrorIs(l, failure(conn.Receive()), websocket.ErrTooLarge)
	})
}

func TestInflatesEveryFormOfDeflate(t *testing.T) {
	long := strings.Repeat(noise(1000), 700)
	const hello = "\xf2\x48\xcd\xc9\xc9\x07\x00" // this and the next three are from RFC 7692
	inBothRoles(t, options{Compress: true}, func(conn *websocket.Conn, p *peer) {
		for compressed, want := range map[string]string{
			hello:                              "Hello",
			"\x00\x05\x00\xfa\xffHello\x00":    "Hello",
			"\xf3\x48\xcd\xc9\xc9\x07\x00\x00": "Hello",
			"\xf2\x48\x05\x00\x00\x00\xff\xff\xca\xc9\xc9\x07\x00": "Hello",

			"\xf3\x48\xcd\xc9\xc9\x07\x00":         "Hello",
			"\xf3\x48\xcd\xc9\xc9\x07\x00" + hello: "HelloHello",
			"\x00":                                 "",
			"":                                     "",
			squeeze(long):                          long,
			squeeze(long[:256<<10]):                long[:256<<10],
		} {
			half := len(compressed) / 2
			p.send(frame{rsv1 | data, compressed[:half]}, frame{fin | more, compressed[half:]})
			assert.True(p, want == string(await(p.lab, conn.Receive()).Data), "%.20q", compressed)
		}
	})
}

func TestCompressesOnlyWhatShrinks(t *testing.T) {
	inBothRoles(t, options{Compress: true}, func(conn *websocket.Conn, p *peer) {
		wordy := strings.Repeat("again ", 500)
		for range 2 { // the second must not refer to the first
			require.NoError(p, conn.Send(websocket.Text(wordy)))
			f := p.read()
			assert.EqualValues(p, fin|rsv1|text, f.first)
			assert.Less(p, len(f.payload), 100)
			assert.Equal(p, wordy, expand(f.payload))
		}
		for _, plain := range []string{wordy[:100], noise(5000)} {
			require.NoError(p, conn.Send(websocket.Binary([]byte(plain))))
			p.expect(frame{fin | data, plain})
		}
	})
}

// allocatedBy returns how many bytes the whole process allocates during f.
func allocatedBy(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestStoresNoneOfADeflateBomb(t *testing.T) {
	bomb := strings.Repeat(squeeze(strings.Repeat("\x00", 1<<20))+"\x00\x00\xff\xff", 100) + "\x00"
	run(t, func(l *lab) {
		conn, p := l.ourServer(options{Compress: true})
		assert.Less(l, allocatedBy(func() {
			p.send(frame{fin | rsv1 | data, bomb})
			assert.ErrorIs(l, failure(conn.Receive()), websocket.ErrTooLarge)
		}), 4<<20)
	})
}

func TestReservesNothingForAnAnnouncedLength(t *testing.T) {
	run(t, func(l *lab) {
		conn, p := l.ourServer(options{})
		assert.Less(l, allocatedBy(func() {
			p.socket.Write(append(header(fin|data, 16<<20, 8, true), 'x'))
			p.socket.End()
			assert.Equal(l, websocket.CloseAbnormal, await(l, conn.Wait()).Code)
		}), 1<<20)
	})
}

func TestEmptyFragmentsTakeNoMemory(t *testing.T) {
	flood := []byte(strings.Repeat(string(encode(true, frame{more, ""})), 5000))
	run(t, func(l *lab) {
		conn, p := l.ourServer(options{})
		p.send(frame{text, "a"})
		assert.Less(l, allocatedBy(func() {
			for range 40 {
				p.socket.Write(flood)
				p.sync()
			}
		}), 1<<20)
		p.send(frame{fin | more, "b"})
		assert.Equal(l, websocket.Text("ab"), await(l, conn.Receive()))
	})
}
