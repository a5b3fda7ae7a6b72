package uv

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// ProcessOptions describes a child process (uv_process_options_t).
type ProcessOptions struct {
	// Args is the command line, starting with the program. A program's name
	// without a separator is looked up in the PATH of Env, and a relative path
	// starts from Dir.
	Args []string
	// Path, if set, is the program to run, and Args[0] only its name.
	Path string
	// Env holds "NAME=value" entries, of which the last for each name counts. If
	// it is nil, the child gets os.Environ. On Windows, libuv adds the few
	// variables without which programs do not start.
	Env []string
	// Dir is the working directory, or empty for this process's.
	Dir string
	// Stdio lists the child's descriptors from 0, up to 255 of them. Those from 0
	// to 2 that are left out are the null device.
	Stdio []Stdio
	// UID and GID, if not nil, are the user and group to run as. Setting either
	// drops supplementary groups. On Windows, Spawn then fails with [ENOTSUP].
	UID, GID *uint32
	// Detached gives the child a session of its own, or on Windows lets it outlive
	// this process. It still keeps the loop alive until Unref or Close.
	Detached bool
	// HideWindow keeps a Windows child from showing a window or console.
	HideWindow bool
	// VerbatimArgs joins Args on Windows without quoting them. Batch files need
	// it, because no quoting is safe against the shell that runs them.
	VerbatimArgs bool
}

func (o *ProcessOptions) program() string {
	if o.Path == "" && len(o.Args) > 0 {
		return o.Args[0]
	}
	return o.Path
}

// native checks and converts everything but Stdio.
func (o *ProcessOptions) native() (*cbridge.SpawnOptions, error) {
	n := &cbridge.SpawnOptions{File: o.program(), Args: o.Args, Dir: o.Dir}
	switch {
	case n.File == "":
		return nil, refuse(EINVAL, "no program is named")
	case len(o.Stdio) > cbridge.MaxStdio:
		return nil, refuse(EINVAL, fmt.Sprintf("a child can be given %d descriptors at most", cbridge.MaxStdio))
	case runtime.GOOS == "windows" && isBatchFile(n.File) && !o.VerbatimArgs:
		return nil, refuse(EINVAL, "a batch file would run its arguments as commands; quote them yourself and set VerbatimArgs")
	case o.UID != nil && *o.UID == math.MaxUint32, o.GID != nil && *o.GID == math.MaxUint32:
		return nil, refuse(EINVAL, "the user or group id is -1")
	}
	if len(n.Args) == 0 {
		n.Args = []string{n.File}
	}
	var err error
	if n.Env, err = childEnvironment(o.Env); err != nil {
		return nil, err
	}
	for _, text := range slices.Concat([]string{n.File, n.Dir}, n.Args, n.Env) {
		if err := checkSystemText("the program, directory, an argument or a variable", text); err != nil {
			return nil, err
		}
	}

	if o.UID != nil {
		n.Flags, n.UID = n.Flags|cbridge.ProcessSetUID, *o.UID
	}
	if o.GID != nil {
		n.Flags, n.GID = n.Flags|cbridge.ProcessSetGID, *o.GID
	}
	if o.Detached {
		n.Flags |= cbridge.ProcessDetached
	}
	if o.HideWindow {
		n.Flags |= cbridge.ProcessHide
	}
	if o.VerbatimArgs {
		n.Flags |= cbridge.ProcessVerbatim
	}
	return n, nil
}

// isBatchFile reports whether path names a batch file. Windows ignores dots and spaces
// at the end of a name, so this does too.
func isBatchFile(path string) bool {
	extension := strings.ToLower(filepath.Ext(strings.TrimRight(path, ". ")))
	return extension == ".bat" || extension == ".cmd"
}

// childEnvironment keeps the last entry for each name. For nil it lists this process's
// environment itself, because C would read that without a lock and so race with
// os.Setenv.
func childEnvironment(entries []string) ([]string, error) {
	given := entries != nil
	if !given {
		entries = os.Environ()
	}
	var kept []string
	seen := make(map[string]bool, len(entries))
	for i, entry := range slices.Backward(entries) {
		// Windows keeps each drive's directory under a name that starts with "=".
		name, _, ok := strings.Cut(strings.TrimPrefix(entry, "="), "=")
		if !ok && given {
			return nil, refuse(EINVAL, fmt.Sprintf("entry %d of Env does not have the form NAME=value", i))
		}
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		if ok && !seen[name] {
			seen[name], kept = true, append(kept, entry)
		}
	}
	slices.Reverse(kept)
	return kept, nil
}

// explain names the cause of a failed spawn, where the code alone would mislead.
func (o *ProcessOptions) explain(err error) error {
	if code, _ := errors.AsType[Errno](err); o.Dir != "" && (code == ENOENT || code == ENOTDIR) {
		if info, err := os.Stat(o.Dir); err != nil || !info.IsDir() {
			return refuse(code, "there is no directory "+o.Dir+" to run in")
		}
	}
	return err
}

// checkSystemText refuses a zero byte, at which C would cut the text short. On Windows
// it also refuses U+10FFFF, on which some releases of libuv abort.
func checkSystemText(what, text string) error {
	switch {
	case strings.ContainsRune(text, 0):
		return refuse(EINVAL, what+" contains a zero byte")
	case runtime.GOOS == "windows" && strings.ContainsRune(text, '\U0010FFFF'):
		return refuse(EINVAL, what+" contains U+10FFFF")
	}
	return nil
}
