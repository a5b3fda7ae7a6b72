// Package fetch is the Go half of fetch and its classes.
package fetch

import (
	"crypto/rand"
	"strings"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/buffer"
)

// Binding returns the functions that binding.d.ts describes.
func Binding(h *host.Host) host.Members {
	return host.Members{
		"parseMultipart": func(a host.Args) goja.Value {
			boundary := a.String(1)
			entries, ok := parseMultipart(a.Bytes(0), boundary)
			if !ok {
				return nil
			}
			parts := make([]any, len(entries))
			for i, e := range entries {
				if e.isFile {
					parts[i] = h.VM.NewArray(e.name, h.ArrayBuffer(e.content), e.filename, e.mediaType)
				} else {
					parts[i] = h.VM.NewArray(e.name, buffer.ValidUTF8(e.content), "", "")
				}
			}
			return h.VM.NewArray(parts...)
		},
		// In lower case, to outlast the trip through the type of a Blob.
		"newBoundary": func(host.Args) goja.Value { return h.VM.ToValue("----formdata-" + strings.ToLower(rand.Text())) },
	}
}
