//go:build !(linux && (amd64 || arm64)) || uvgo_plain

package direct

// Available says whether the functions work in this build.
const Available = false

// Send must not be called here.
func Send(int32, []byte) int { panic("unreachable") }

// Receive must not be called here.
func Receive(int32, []byte) int { panic("unreachable") }
