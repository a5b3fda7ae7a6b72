package process

import (
	"os"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

func streams(h *host.Host) host.Members {
	return host.Members{
		"write": func(a host.Args) goja.Value {
			file, err := h.Files.Descriptor(int32At(a, 0))
			if err == nil {
				_, err = file.Write(h.Files.Context(), a.Data(1), -1)
			}
			if h.Files.Context().Err() != nil {
				return goja.Null() // a write that was given up must not add an error to the ending
			}
			return h.ErrorValue(err)
		},
		"isTerminal": func(a host.Args) goja.Value {
			_, kind := systemFile(h, int32At(a, 0))
			return h.VM.ToValue(kind == uv.KindTTY)
		},
		"terminalSize": func(a host.Args) goja.Value {
			columns, rows, err := terminalSize(h, int32At(a, 0))
			if err != nil {
				return h.ErrorValue(err)
			}
			return h.VM.NewArray(columns, rows)
		},
		"openInput": func(a host.Args) goja.Value {
			return host.Wrap(h, &input{host: h, fd: int32At(a, 0), receive: a.Function(1)})
		},
		"setReading": func(a host.Args) goja.Value {
			return h.ErrorValue(host.Unwrap[*input](a, 0).setReading(a.Bool(1), a.Bool(2)))
		},
		"setRawMode": func(a host.Args) goja.Value { return h.ErrorValue(host.Unwrap[*input](a, 0).setRaw(a.Bool(1))) },
		"closeInput": func(a host.Args) goja.Value {
			host.Unwrap[*input](a, 0).close()
			return nil
		},
	}
}

// systemFile returns what the system has behind a script's descriptor, if anything.
func systemFile(h *host.Host, fd int) (*os.File, uv.DescriptorKind) {
	file, err := h.Files.Descriptor(fd)
	if err != nil || file.Disk() == nil {
		return nil, uv.KindUnknown
	}
	kind, _ := uv.KindOf(file.Disk()) // a closed file is of no kind
	return file.Disk(), kind
}

func terminalSize(h *host.Host, fd int) (columns, rows int, err error) {
	file, kind := systemFile(h, fd)
	if kind != uv.KindTTY {
		return 0, 0, uv.ENOTTY
	}
	terminal, err := uv.AdoptTTY(h.RT.Loop(), file)
	if err != nil {
		return 0, 0, err
	}
	defer terminal.Close(nil)
	return terminal.Size()
}
