package uvtest

import (
	"fmt"
	"runtime"
)

// NextLine returns the file and number of the line after the call.
func NextLine() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d", file, line+1)
}
