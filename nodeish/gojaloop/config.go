package gojaloop

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/files"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// A Config says what a script sees of its process. The zero value is valid.
type Config struct {
	// Stdout and Stderr take the script's output. Nil means the process's own.
	Stdout, Stderr io.Writer
	// Stdin is the script's input. Nil means an empty one.
	Stdin io.Reader
	// Args is process.argv: by Node's custom the program, the script, and then
	// the script's arguments.
	Args []string
	// Env is process.env, in the form of os.Environ. Nil means none, or with
	// [Permissions.Environment] a copy of the process's.
	Env []string
	// Dir is the script's working directory at first. Empty means the process's. The
	// script's process.chdir changes only the script's directory, not the process's.
	Dir string
	// ModulePaths are further folders in which require looks for a name (NODE_PATH).
	ModulePaths []string
	// FS, if set, holds modules and their data, as an embed.FS does. Scripts may read it,
	// whatever the permissions, as the folder [EmbeddedRoot], and a relative path that is
	// given to [Loop.RunFile] names a file in it.
	FS fs.FS
	// Permissions say what scripts may touch. Nil grants every file, and nothing else.
	Permissions *Permissions
}

// EmbeddedRoot is the folder in which scripts see [Config.FS].
const EmbeddedRoot = files.EmbeddedRoot

func (c Config) permissions() *Permissions { return cmp.Or(c.Permissions, defaultPermissions()) }

func (c Config) forBindings() host.Config {
	granted, env := c.permissions(), slices.Clone(c.Env)
	if env == nil && granted.Environment {
		env = os.Environ()
	}
	return host.Config{
		Stdout: cmp.Or[io.Writer](c.Stdout, os.Stdout), Stderr: cmp.Or[io.Writer](c.Stderr, os.Stderr), Stdin: c.Stdin,
		Args: slices.Clone(c.Args), Env: env, ModulePaths: slices.Clone(c.ModulePaths),
		Grants: host.Grants{
			Network: slices.Clone(granted.Network), ChildProcesses: granted.ChildProcesses,
			Environment: granted.Environment, Signals: granted.Signals, Default: c.Permissions == nil,
		},
	}
}

func (c Config) forFiles() files.Config {
	granted := c.permissions()
	return files.Config{
		Dir: c.Dir, Embedded: c.FS, Read: granted.Read, Write: granted.Write,
		Stdin: c.Stdin, Stdout: cmp.Or[io.Writer](c.Stdout, os.Stdout), Stderr: cmp.Or[io.Writer](c.Stderr, os.Stderr),
	}
}
