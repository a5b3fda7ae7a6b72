package http1_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

func askNode(t *testing.T, inputs [][]byte) (transcripts [][]byte) {
	cmd := nodetrace.Tool(t, "node", "--no-deprecation", "testdata/parse.js")
	cmd.Stdin = bytes.NewReader(uvtest.Must(json.Marshal(inputs)))
	require.NoError(t, json.Unmarshal(uvtest.Must(cmd.Output()), &transcripts))
	require.Len(t, transcripts, len(inputs))
	return transcripts
}

func TestNodeReadsTheSamplesAlike(t *testing.T) {
	var inputs [][]byte
	for _, s := range samples {
		inputs = append(inputs, []byte(s.input))
	}
	for i, got := range askNode(t, inputs) {
		if s := samples[i]; s.node == "" {
			assert.Equal(t, s.want, string(got), "%q", s.input)
		}
	}
}

// Whatever we accept of a damaged sample, Node must accept and read in the same way.
func TestNodeReadsDamagedSamplesAlike(t *testing.T) {
	const alphabet = "\r\n\t :;,=\"\\/01af\x00\x7f"
	random := rand.New(rand.NewPCG(1, 2))
	sound := slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return s.node != "" || strings.Contains(s.want, "HPE_") })
	slices.SortFunc(sound, func(a, b sample) int { return strings.Compare(a.input, b.input) })
	var inputs [][]byte
	var want []string
	for len(inputs) < 3000 {
		input := []byte(sound[random.IntN(len(sound))].input)
		for range 1 + random.IntN(2) {
			at := random.IntN(len(input))
			input = slices.Replace(input, at, at+random.IntN(2), []byte{alphabet[random.IntN(len(alphabet))]}[:random.IntN(2)]...)
		}
		messages, err := decode(string(input), whole)
		// Node wants nothing after a last message, and knows a list of methods.
		odd := func(m message) bool {
			return !m.KeepAlive && m.end < len(input) || !slices.Contains([]string{"", "GET", "HEAD", "POST", "OPTIONS", "M-SEARCH"}, m.Method)
		}
		if err == nil && !slices.ContainsFunc(messages, odd) {
			inputs, want = append(inputs, input), append(want, transcript(messages, nil))
		}
	}
	for i, got := range askNode(t, inputs) {
		assert.Equal(t, want[i], string(got), "%q", inputs[i])
	}
}

func readWithNetHTTP(input string, offset int) (m message, err error) {
	source := strings.NewReader(strings.TrimLeft(input[offset:], "\r\n"))
	reader := bufio.NewReader(source)
	var body io.Reader
	if isResponse(input) {
		res, err := http.ReadResponse(reader, nil)
		if err != nil {
			return m, err
		}
		m.Proto, m.Status, body = res.Proto, res.StatusCode, res.Body
	} else {
		req, err := http.ReadRequest(reader)
		if err != nil {
			return m, err
		}
		m.Method, m.Target, m.Proto, body = req.Method, req.RequestURI, req.Proto, req.Body
	}
	content, err := io.ReadAll(body)
	m.body, m.end = string(content), len(input)-source.Len()-reader.Buffered()
	return m, err
}

// onlyNetHTTPRefuses reports whether err is about what we, like Node, accept or leave to the caller.
func onlyNetHTTPRefuses(ours message, err error) bool {
	_, badTarget := errors.AsType[*url.Error](err)
	return badTarget || ours.OtherCoding || ours.Host == http1.HostInvalid ||
		strings.HasPrefix(err.Error(), "bad trailer key") || strings.Contains(err.Error(), "chunk length too large")
}

// FuzzDecoder checks that the splitting of the input changes nothing, and that
// net/http finds each message that we accept, with the same body and end.
func FuzzDecoder(f *testing.F) {
	for i, s := range samples {
		f.Add(s.input, uint64(i))
	}
	f.Fuzz(func(t *testing.T, input string, seed uint64) {
		input = input[:min(len(input), 4000)] // net/http's limits begin at 4096
		messages, err := decode(input, whole)
		split, splitErr := decode(input, randomSizes(rand.New(rand.NewPCG(seed, 0))))
		require.Equal(t, messages, split)
		require.Equal(t, err, splitErr)
		offset := 0
		for _, m := range messages {
			theirs, err := readWithNetHTTP(input, offset)
			if err != nil && onlyNetHTTPRefuses(m, err) {
				return
			}
			require.NoError(t, err)
			require.Equal(t, theirs, message{Head: http1.Head{Method: m.Method, Target: m.Target, Status: m.Status, Proto: m.Proto}, body: m.body, end: m.end})
			offset = m.end
		}
	})
}
