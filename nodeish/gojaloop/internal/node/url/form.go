package url

import (
	"encoding/hex"
	neturl "net/url"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/buffer"
)

// parseForm returns the names and values of a query in turn. Unlike net/url it keeps their order and refuses nothing.
func parseForm(query string) (items []string) {
	for field := range strings.SplitSeq(strings.ReplaceAll(query, "+", " "), "&") {
		if field != "" {
			name, value, _ := strings.Cut(field, "=")
			items = append(items, buffer.ValidUTF8(unescape(name)), buffer.ValidUTF8(unescape(value)))
		}
	}
	return items
}

// unescape leaves a percent sign as it is unless two hex digits follow.
func unescape(text string) []byte {
	p := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '%' && i+2 < len(text) {
			if longer, err := hex.AppendDecode(p, []byte(text[i+1:i+3])); err == nil {
				p, i = longer, i+2
				continue
			}
		}
		p = append(p, text[i])
	}
	return p
}

// escapeForm corrects the two characters on which net/url and the web differ.
func escapeForm(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(neturl.QueryEscape(text), "%2A", "*"), "~", "%7E")
}
