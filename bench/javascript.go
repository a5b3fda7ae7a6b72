//go:build linux

package main

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/uvgo-dev/uvgo/bench/internal/server"
)

func javaScriptBenchmarks() []benchmark {
	bothRun := func(script string, args ...string) []contender {
		return []contender{{name: "jsrun", prepare: jsrunProgram(script, args...)}, {name: "Node", prepare: nodeProgram(script, args...)}}
	}
	gzipMetrics := []metric{{name: "ms"}, {name: "peak resident MB", decimals: 1, published: true}}
	return []benchmark{
		{
			name: "js-start", title: "From starting the process to a script's first line of output", sizes: []int{1},
			metrics: []metric{{name: "ms", decimals: 1}}, contenders: bothRun("start"), measure: firstLine,
			targets: []target{{who: "jsrun", atMost: 0.333, of: "Node"}},
		},
		{
			name: "js-runtimes", title: "1,000 idle runtimes that have loaded fs, events and stream", sizes: []int{1000},
			metrics: []metric{{name: "resident KB/runtime"}, {name: "live heap KB/runtime"}}, measure: idleRuntimes,
			contenders: []contender{{name: "gojaloop", prepare: goProgram("./peers/js-runtimes")}},
			targets:    []target{{who: "gojaloop", atMost: 1500}},
		},
		{
			name: "js-gzip", title: "10 MB of text piped from a file through gzip to a file", sizes: []int{10},
			metrics: gzipMetrics, contenders: bothRun("gzip"), measure: gzipFile,
			targets: []target{{who: "jsrun", atMost: 1.3, of: "Node"}},
		},
		{
			name: "js-large-gzip", title: "100 MB of text piped likewise", sizes: []int{100},
			metrics: gzipMetrics, contenders: bothRun("gzip")[:1], measure: gzipFile,
		},
		{
			name: "js-http", title: "A hello from http.createServer, 128 connections", sizes: []int{128},
			metrics: requestMetrics, contenders: bothRun("hello"), measure: requests(helloRequests(1)), mostRounds: slowRounds,
			targets: []target{{who: "jsrun", atMost: 3, of: "Node"}},
		},
		{
			name: "js-express", title: "A hello from Express, 128 connections", sizes: []int{128},
			metrics: requestMetrics, contenders: bothRun("express"), measure: requests(helloRequests(1)), mostRounds: slowRounds,
		},
		idleMemory("js-memory-http", "HTTP", 10_000, bothRun("hello"), helloRequests(1), target{who: "jsrun", atMost: 1, of: "Node"}),
		{
			name: "js-proxy", title: "Replies of 64 KiB through a.pipe(b).pipe(a), 16 connections", sizes: []int{16},
			metrics: requestMetrics, contenders: bothRun("proxy", backendAddr), measure: throughProxy(strings.Repeat("x", 64<<10)), mostRounds: slowRounds,
			targets: []target{{who: "jsrun", atMost: 1, of: "Node"}},
		},
		{
			name: "js-compute", title: "Pure computation: the primes below a million, by a sieve and a sort", sizes: []int{1},
			metrics: []metric{{name: "ms", decimals: 1}}, contenders: bothRun("compute"), measure: printedTime,
		},
	}
}

// jsrunProgram gives jsrun the script that nodeProgram gives Node.
func jsrunProgram(name string, args ...string) preparer {
	return func(h *harness) ([]string, error) {
		script, err := filepath.Abs("peers/node/" + name + ".js")
		if err != nil {
			return nil, err
		}
		return example("jsrun", append([]string{script}, args...)...)(h)
	}
}

// firstLine takes the median of several starts, since one is so short.
func firstLine(h *harness, line []string, _ int) ([]float64, error) {
	var times []float64
	for range 7 {
		cmd := server.Pinned([]int{h.serverCore}, line)
		output, err := cmd.StdoutPipe()
		if err != nil {
			return nil, err
		}
		start := time.Now()
		if err := cmd.Start(); err != nil {
			return nil, err
		}
		_, err = bufio.NewReader(output).ReadString('\n')
		times = append(times, milliseconds(time.Since(start)))
		if err := errors.Join(err, cmd.Wait()); err != nil {
			return nil, err
		}
	}
	return []float64{median(times)}, nil
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func idleRuntimes(h *harness, line []string, count int) ([]float64, error) {
	return printedValues(server.Pinned([]int{h.serverCore, h.loadCore}, append(line, strconv.Itoa(count))), 2)
}

func printedTime(h *harness, line []string, _ int) ([]float64, error) {
	return printedValues(server.Pinned([]int{h.serverCore}, line), 1)
}

// gzipFile times the whole process on both cores, and checks what it wrote.
func gzipFile(h *harness, line []string, megabytes int) ([]float64, error) {
	source, target := filepath.Join(h.scratch, fmt.Sprint("text", megabytes)), filepath.Join(h.scratch, "text.gz")
	if _, err := os.Stat(source); err != nil {
		if err := writeText(source, megabytes*1e6); err != nil {
			return nil, err
		}
	}
	cmd := server.Pinned([]int{h.serverCore, h.loadCore}, append(line, source, target))
	start := time.Now()
	output, err := cmd.Output()
	elapsed := time.Since(start)
	if err != nil {
		return nil, err
	}
	// The program reads its own peak, because the one in its rusage begins at ours.
	var peakKiB float64
	if _, err := fmt.Sscan(string(output), &peakKiB); err != nil {
		return nil, err
	}
	return []float64{milliseconds(elapsed), peakKiB * 1024 / 1e6}, checkGzip(target, int64(megabytes)*1e6)
}

// writeText writes words of a seeded vocabulary, which compress to about a third.
func writeText(path string, size int) error {
	random := rand.New(rand.NewPCG(1, 1))
	words := rand.NewZipf(random, 1.1, 2, 50_000)
	text := make([]byte, 0, size+16)
	for len(text) < size {
		text = append(strconv.AppendUint(text, words.Uint64()*2654435761%(1<<32), 36), ' ')
	}
	return os.WriteFile(path, text[:size], 0o600)
}

func checkGzip(path string, want int64) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	size, err := io.Copy(io.Discard, unpacked)
	if err == nil && size != want {
		err = fmt.Errorf("%s holds %d bytes, not %d", path, size, want)
	}
	return err
}
