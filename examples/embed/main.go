// Embed serves an Express application, written in TypeScript, that is compiled into
// the program with its packages. One route awaits a Go function. The application has
// no right to files, and of the network only to the address that it listens on.
//
//	embed [-addr HOST:PORT]
//	curl --data-binary 'x:=[]int{1,2}' http://127.0.0.1:8080/gofmt
//
// "./build.sh run embed" supplies the packages. For a plain go build, first run
// "npm ci" in the folder app.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"go/format"
	"io/fs"
	"log"
	"net"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

// Without "all:", a package's files whose names start with "_" or "." would be left out.
//
//go:embed all:app
var app embed.FS

var errNoPackages = errors.New(`built without its npm packages; use "./build.sh run embed", ` +
	`or run "npm ci" in examples/embed/app and build again`)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "`HOST:PORT` to listen on")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("embed: ")
	if err := serve(app, *addr); err != nil {
		log.Fatal(err)
	}
}

// serve runs the application in files until it ends, or until SIGINT or SIGTERM.
func serve(files fs.FS, addr string) error {
	host, port, err := net.SplitHostPort(addr)
	if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil || strings.Contains(host, "*") {
		return fmt.Errorf("-addr %s is not HOST:PORT", addr)
	}
	if host == "" {
		host = "0.0.0.0"
	}
	if _, err := fs.Stat(files, "app/node_modules/express"); err != nil {
		return errNoPackages
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	err = nodeish.Run(ctx, func(rt *nodeish.Runtime) {
		js := gojaloop.New(rt, gojaloop.Config{
			FS:          files,
			Env:         []string{"HOST=" + host, "PORT=" + port, "NODE_ENV=production"},
			Permissions: &gojaloop.Permissions{Network: []string{net.JoinHostPort(host, port)}},
		})
		js.Register("gofmt", func(_ *goja.Runtime, module *goja.Object) {
			_ = module.Set("exports", func(source string) *goja.Promise {
				return gojaloop.ToPromise(js, gofmt(rt, source))
			})
		})
		js.RunFile("app/server.ts")
	})
	if ctx.Err() != nil {
		return nil
	}
	if thrown, ok := errors.AsType[*gojaloop.Error](err); ok {
		return thrown // without the Go stack that carried it
	}
	return err
}

// gofmt formats Go source on a goroutine, while the loop serves other requests.
func gofmt(rt *nodeish.Runtime, source string) *nodeish.Promise[string] {
	return nodeish.Go(rt, func(context.Context) (string, error) {
		formatted, err := format.Source([]byte(source))
		return string(formatted), err
	})
}
