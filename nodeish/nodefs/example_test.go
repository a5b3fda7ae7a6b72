package nodefs_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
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
