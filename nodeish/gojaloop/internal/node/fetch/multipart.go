package fetch

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/buffer"
)

// An entry is one field or file of a form.
type entry struct {
	name, filename, mediaType string
	isFile                    bool
	content                   []byte
}

var nameEscapes = strings.NewReplacer("%0A", "\n", "%0a", "\n", "%0D", "\r", "%0d", "\r", "%22", `"`)

// parseMultipart returns the entries of a multipart/form-data body in their order.
func parseMultipart(body []byte, boundary string) (entries []entry, ok bool) {
	// The reader would take a body that stops in a part's headers for a whole one.
	if !bytes.Contains(body, []byte("--"+boundary+"--")) {
		return nil, false
	}
	reader := multipart.NewReader(bytes.NewReader(body), boundary)
	for {
		part, err := reader.NextRawPart()
		if err != nil {
			return entries, err == io.EOF //nolint:errorlint // A wrapped EOF means that the body was cut short.
		}
		e, ok := readEntry(part)
		if !ok {
			return nil, false
		}
		entries = append(entries, e)
	}
}

func readEntry(part *multipart.Part) (e entry, ok bool) {
	// On the web a backslash in a name stands for itself.
	disposition, params, err := mime.ParseMediaType(strings.ReplaceAll(part.Header.Get("Content-Disposition"), `\`, `\\`))
	if _, named := params["name"]; err != nil || disposition != "form-data" || !named {
		return e, false
	}
	param := func(key string) string { return nameEscapes.Replace(buffer.ValidUTF8([]byte(params[key]))) }
	e = entry{name: param("name"), filename: param("filename"), mediaType: cmp.Or(part.Header.Get("Content-Type"), "text/plain")}
	_, e.isFile = params["filename"]
	var content io.Reader = part
	if strings.EqualFold(part.Header.Get("Content-Transfer-Encoding"), "base64") {
		content = base64.NewDecoder(base64.StdEncoding, part)
	}
	e.content, err = io.ReadAll(content)
	return e, err == nil
}
