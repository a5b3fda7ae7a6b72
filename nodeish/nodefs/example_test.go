package nodefs_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

func Example() {
	dir, err := os.MkdirTemp("", "nodefs")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "greeting")

	err = nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		nodeish.Spawn(rt, func() error {
			if _, err := nodefs.WriteFile(rt, path, []byte("hello"), 0o644).Await(); err != nil {
				return err
			}
			data, err := nodefs.ReadFile(rt, path).Await()
			fmt.Printf("%s\n", data)
			return err
		})
	})
	fmt.Println(err)
	// Output:
	// hello
	// <nil>
}

func ExampleNewWriteStream() {
	// replace copies source over target, which is never seen half written.
	replace := func(rt *nodeish.Runtime, source, target string) error {
		from := nodefs.NewReadStream(rt, source, nodefs.ReadOptions{})
		to := nodefs.NewWriteStream(rt, target+".new", nodefs.WriteOptions{Sync: true})
		if _, err := stream.Pipe(to, from).Await(); err != nil {
			return err
		}
		_, err := nodefs.Rename(rt, target+".new", target).Await()
		return err
	}
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		nodeish.Spawn(rt, func() error { return replace(rt, "draft.txt", "final.txt") })
	})
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleWatchTree() {
	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		watcher, err := nodefs.WatchTree(rt, ".")
		if err != nil {
			log.Fatal(err)
		}
		watcher.OnChange(func(change uv.FSChange) { fmt.Println(change.Name) })
	})
	if err != nil {
		log.Fatal(err)
	}
}
