package main

import (
	"bufio"
	"io"
	"math/rand/v2"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func startRedis(t *testing.T) netip.AddrPort {
	// Redis cannot choose a port, so another process may take ours first.
	for range 5 {
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		addr := netip.MustParseAddrPort(listener.Addr().String())
		require.NoError(t, listener.Close())
		cmd := tool(t, "redis-server", "--bind", "127.0.0.1", "--port", port(addr), "--save", "")
		cmd.Dir = t.TempDir()
		log := must(cmd.StdoutPipe())
		require.NoError(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it by then
		for lines := bufio.NewScanner(log); lines.Scan(); {
			if strings.Contains(lines.Text(), "Ready to accept connections") {
				return addr
			}
		}
	}
	t.Fatal("redis-server did not start")
	return netip.AddrPort{}
}

func port(addr netip.AddrPort) string { return strconv.Itoa(int(addr.Port())) }

// sessions are each sent on a connection of their own, with a QUIT after them.
var sessions = []string{
	"PING\r\nping a\npInG a b\r\nECHO\r\necho \"\"\r\n\r\n  \t \n*0\r\n*-1\r\n",
	"GET k\nSET k v\nGET k\nGET K\nGET\nGET k k\nSET k\nDBSIZE\nDEL k k other\nDEL\nDBSIZE x\n",
	array("SET", "\x00\r\n\xff", "$1\r\n\x00\xfe") + array("get", "\x00\r\n\xff") + array("SET", "", "") + array("GET", ""),
	"SET n 1 XX\nSET n 2 nx\nSET n 3 NX NX\nSET n 4 xx\nSET n 5 NX XX\nSET n 5 bogus\nGET n\n",
	"SET e v EX 100\nSET e v px 100000 XX\nSET e v EX 1 PX 1\nSET e v EX x EX 100\nSET e v EX\nSET e v EX 0\nSET e v PX -1\n" +
		"SET e v EX 1.5\nSET e v EX x NX XX\nSET e v EX 9223372036854775807\nSET e v PX 9223372036854775807\n" +
		"SET e v EX 9000000000000000\nGET e\n",
	"INCR i\nINCR i\nGET i\nSET i -1\nINCR i\nSET i 9223372036854775806\nINCR i\nINCR i\nSET i -9223372036854775808\nINCR i\n" +
		"SET i 01\nINCR i\nSET i +1\nINCR i\nSET i -0\nINCR i\nSET i ' 1'\nINCR i\nSET i ''\nINCR i\nSET i 9223372036854775808\nINCR i\n",
	"UNSUBSCRIBE\nUNSUBSCRIBE a\nPUBLISH a b\nPUBLISH a\nSUBSCRIBE\nSUBSCRIBE a b a\nPING\nPING x\nGeT k\nGET\nnope\n" +
		"UNSUBSCRIBE c b\nUNSUBSCRIBE\nPING\nSUBSCRIBE a\n",
	"CONFIG GET save\nconfig get APPENDONLY\nCONFIG GET nothing\nCONFIG GET\nCONFIG\n",
	"nope\nNope a 'b c'\n" + array("a\r\n+OK", "b\x00c", "\xff") + array("") +
		array(strings.Repeat("n", 200), strings.Repeat("a", 100), strings.Repeat("b", 100), "c"),
	`ECHO "a b\x41\xzz\n\q\"\\"` + "\n" + `ECHO 'it\'s \n "x"'` + "\n" + `ECHO a"b c"` + "\n",
	"QUIT now\nPING\n",
	"PING\nECHO \"a\n",
	"ECHO 'a'b\n",
	"*x\r\n",
	"*01\r\n",
	"*99999999999\r\n",
	"*1\r\n+PING\r\n",
	"*1\r\n\r\n",
	"*1\r\n$-1\r\n",
	"*1\r\n$\r\n",
	"*2\r\n$3\r\nGET\r\n$536870913\r\n",
}

// transcript returns all the replies to a session.
func transcript(t *testing.T, addr netip.AddrPort, session string) string {
	p := dial(t, addr)
	defer p.conn.Close()
	p.send(session + "QUIT\r\n")
	text, err := io.ReadAll(p.replies)
	require.NotEmpty(t, text, err) // after an error Redis may reset the connection
	return string(text)
}

func TestRepliesAsRedisDoes(t *testing.T) {
	redis, kv := startRedis(t), startKV(t)
	compare := func(session string) {
		require.Equal(t, transcript(t, redis, session), transcript(t, kv, session), "%q", session)
	}
	for _, session := range sessions {
		compare(session)
	}

	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	names := strings.Fields("SET set Set GET DEL INCR PING ECHO PUBLISH DBSIZE nope")
	args := strings.Fields("a b 0 -1 100000 007 9223372036854775807 EX px NX xx")
	pieces := append(strings.Fields(`a " ' \ \x 4 n`), " ", "\t", "\v", "\r")
	for range 300 {
		var session strings.Builder
		for range 30 {
			words := []string{pick(names)}
			for range random.IntN(6) {
				words = append(words, pick(args))
			}
			session.WriteString(pick([]string{array(words...), strings.Join(words, " ") + "\r\n"}))
		}
		session.WriteString("nope ")
		for range random.IntN(8) {
			session.WriteString(pick(pieces))
		}
		compare(session.String() + "\n")
	}
}

func TestMessagesAsRedisSendsThem(t *testing.T) {
	talk := func(addr netip.AddrPort) (heard []string) {
		one, two, publisher := dial(t, addr), dial(t, addr), dial(t, addr)
		return append(heard, one.ask("SUBSCRIBE", "a"), one.ask("SUBSCRIBE", "b\x00"), two.ask("SUBSCRIBE", "a"),
			publisher.ask("PUBLISH", "a", "\r\n\xff"), one.reply(), two.reply(),
			publisher.ask("PUBLISH", "b\x00", ""), one.reply(),
			one.ask("UNSUBSCRIBE", "a"), publisher.ask("PUBLISH", "a", "x"), two.reply(), one.ask("PING"))
	}
	assert.Equal(t, talk(startRedis(t)), talk(startKV(t)))
}

func TestRedisTools(t *testing.T) {
	addr := startKV(t)
	run := func(t *testing.T, input, name string, args ...string) string {
		cmd := tool(t, name, append([]string{"-h", "127.0.0.1", "-p", port(addr)}, args...)...)
		cmd.Stdin = strings.NewReader(input)
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return string(output)
	}
	t.Run("redis-cli", func(t *testing.T) {
		assert.Equal(t, "OK\n", run(t, "", "redis-cli", "set", "ключ", "a b", "ex", "100"))
		assert.Equal(t, "a b\n1\nPONG\n", run(t, "get ключ\ndel ключ\nping\n", "redis-cli"))
		assert.Contains(t, run(t, strings.Repeat(array("INCR", "n"), 1000), "redis-cli", "--pipe"), "errors: 0, replies: 1000")
	})
	t.Run("redis-benchmark", func(t *testing.T) {
		output := run(t, "", "redis-benchmark", "-t", "ping,set,get,incr", "-n", "800", "-c", "5", "-P", "16", "--csv")
		assert.Regexp(t, `^"test".*\n"PING_INLINE".*\n"PING_MBULK".*\n"SET".*\n"GET".*\n"INCR".*\n$`, output)
	})
}
