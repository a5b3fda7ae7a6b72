//go:build unix

package uv_test

import (
	"fmt"
	"os"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func playSystemRole(role string, _ []string) (exitCode int) {
	if role != "ids" {
		panic("unknown role " + role)
	}
	fmt.Print(os.Getuid(), os.Getgid(), uvtest.Must(os.Getgroups()))
	return 0
}
