package uv

import (
	"path/filepath"
	"strings"
	"unicode/utf16"
)

const maxPipeName = 256

func checkPipeName(name string) error {
	switch parts := strings.SplitN(filepath.ToSlash(name), "/", 5); {
	case len(parts) < 5 || parts[0]+parts[1] != "" || !strings.EqualFold(parts[3], "pipe") || parts[4] == "":
		return refuse(EINVAL, `a pipe's name must have the form \\.\pipe\NAME`)
	case len(utf16.Encode([]rune(name))) > maxPipeName:
		return refuse(ENAMETOOLONG, "a pipe's name may have 256 characters")
	}
	return checkSystemText("the name", name)
}

func explainBindFailure(_ string, code Errno) error { return code }

func (p *Pipe) chmod(readable, writable bool) error {
	return errorOf(p.c.ChmodPipe(readable, writable))
}

func (p *Pipe) takeHandle() (Handle, error) {
	t, err := acceptTCP(&p.stream, p.c.PendingListener())
	if err != nil {
		return nil, err
	}
	if err := t.discoverPhase(); err != nil {
		t.Close(nil)
		return nil, err
	}
	return t, nil
}
