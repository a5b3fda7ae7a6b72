package main

import (
	"bytes"
	"encoding/xml"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func TestVisitsEveryQueueFromAnyDirectory(t *testing.T) {
	t.Chdir(uvtest.TempDir(t))
	var out strings.Builder
	require.NoError(t, run(&out, ""))
	var queues []string
	for line := range strings.Lines(out.String()) {
		queues = append(queues, strings.Fields(line)[0])
	}
	assert.Regexp(t, `^main tick microtask tick immediate timer I/O( I/O| close)+ close beforeExit exit$`, strings.Join(queues, " "))
	assert.Equal(t, 3, strings.Count(out.String(), "\nclose "))
	assert.Contains(t, out.String(), "intact")
}

func TestSendsTheNamedFile(t *testing.T) {
	for _, data := range [][]byte{{}, bytes.Repeat([]byte("0123456789a"), 500_000)} {
		path := filepath.Join(uvtest.TempDir(t), "a file")
		require.NoError(t, os.WriteFile(path, data, 0o600))
		var out strings.Builder
		require.NoError(t, run(&out, path))
		assert.Contains(t, out.String(), "intact")
	}
}

func TestAMissingFileIsAnError(t *testing.T) {
	var out strings.Builder
	assert.ErrorIs(t, run(&out, filepath.Join(uvtest.TempDir(t), "missing")), fs.ErrNotExist)
	assert.Contains(t, out.String(), "code 1")
}

func TestTheTraceAndThePictureShowWhatWasPrinted(t *testing.T) {
	dir := uvtest.TempDir(t)
	path, tracePath, svgPath := filepath.Join(dir, "R&D é"), filepath.Join(dir, "t.json"), filepath.Join(dir, "t.svg")
	require.NoError(t, os.WriteFile(path, []byte("text"), 0o600))
	var out strings.Builder
	require.NoError(t, record(&out, path, tracePath, svgPath))

	timeline, err := readTimeline(uvtest.Must(os.ReadFile(tracePath)))
	require.NoError(t, err)
	var picture struct {
		Texts []string   `xml:"text"`
		Dots  []struct{} `xml:"circle"`
	}
	svg := uvtest.Must(os.ReadFile(svgPath))
	require.NoError(t, xml.Unmarshal(svg, &picture))

	var traced []string
	for _, cb := range timeline.callbacks {
		for _, text := range cb.said {
			traced = append(traced, cb.queue+" "+text)
			assert.Contains(t, picture.Texts, text)
		}
	}
	assert.Equal(t, strings.Fields(out.String()), strings.Fields(strings.Join(traced, " ")))
	assert.Len(t, picture.Dots, len(timeline.callbacks))
	assert.Equal(t, [][2]int{{0, 3}}, timeline.pool)
	assert.NotContains(t, string(svg), dir)
}
