package uv_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/uvgo-dev/uvgo/uv"
)

// A file's requests run in order, so they can be made without waiting.
func ExampleFile() {
	loop, err := uv.NewLoop()
	if err != nil {
		log.Fatal(err)
	}
	defer loop.Close()
	check := func(_ uv.Request, err error) {
		if err != nil {
			log.Fatal(err)
		}
	}

	check(uv.CreateTemp(loop, filepath.Join(os.TempDir(), "greeting-"), func(f *uv.File, err error) {
		if err != nil {
			log.Fatal(err)
		}
		check(f.Write([]byte("hello, "), nil))
		check(f.Write([]byte("世界"), nil))
		_ = f.Close(func(error) {
			check(uv.ReadFile(loop, f.Name(), func(data []byte, err error) {
				fmt.Println(string(data), err)
				check(uv.Unlink(loop, f.Name(), nil))
			}))
		})
	}))
	if err := loop.Run(); err != nil {
		log.Fatal(err)
	}
	// Output: hello, 世界 <nil>
}
