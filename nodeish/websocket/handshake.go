package websocket

import (
	"crypto/sha1"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish/http1"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

const (
	keyField        = "Sec-WebSocket-Key"
	acceptField     = "Sec-WebSocket-Accept"
	versionField    = "Sec-WebSocket-Version"
	protocolField   = "Sec-WebSocket-Protocol"
	extensionsField = "Sec-WebSocket-Extensions"

	version = "13"
	keySize = 16

	// deflateTerms are what a client offers and a server answers. Neither end then keeps
	// the state of compression from one message to the next.
	deflateTerms = "permessage-deflate; server_no_context_takeover; client_no_context_takeover"
)

// An agreement is what a handshake has settled.
type agreement struct {
	subprotocol int16 // an index in Options.Subprotocols, or -1
	compress    bool
}

func upgradeFields() nodehttp.Header {
	return nodehttp.Header{{Name: "Upgrade", Value: "websocket"}, {Name: "Connection", Value: "Upgrade"}}
}

// acceptValue is the server's answer to a key (RFC 6455, section 4.2.2).
func acceptValue(key string) string {
	sum := sha1.Sum([]byte(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"))
	return base64.StdEncoding.EncodeToString(sum[:])
}

// joined returns all the fields of one name as one value.
func joined(h nodehttp.Header, name string) string { return strings.Join(h.Values(name), ",") }

func namesWebSocket(h nodehttp.Header) bool { return http1.HasToken(joined(h, "Upgrade"), "websocket") }

// split cuts a list at each separator that is not within quotes, and drops empty items.
func split(list string, separator byte) (items []string) {
	start, quoted := 0, false
	for i := 0; i <= len(list); i++ {
		switch {
		case i == len(list) || list[i] == separator && !quoted:
			if item := strings.TrimSpace(list[start:i]); item != "" {
				items = append(items, item)
			}
			start = i + 1
		case list[i] == '"':
			quoted = !quoted
		case list[i] == '\\' && quoted && i+1 < len(list):
			i++
		}
	}
	return items
}

// deflateParams are the parameters of one permessage-deflate offer or answer.
type deflateParams struct {
	serverForgets bool // server_no_context_takeover
	serverWindow  int  // in bits; zero if it is not named
	clientWindow  bool // client_max_window_bits is named
}

// fullWindow is the only size of window with which package flate compresses.
const fullWindow = 15

// parseDeflate reports false for another extension, and for a parameter that is
// unknown, repeated or out of range (RFC 7692, section 7.1).
func parseDeflate(extension string) (params deflateParams, ok bool) {
	parts := split(strings.ToLower(extension), ';')
	if len(parts) == 0 || parts[0] != "permessage-deflate" {
		return params, false
	}
	var seen []string
	for _, part := range parts[1:] {
		name, value, hasValue := strings.Cut(part, "=")
		name, value = strings.TrimSpace(name), strings.Trim(strings.TrimSpace(value), `"`)
		window, _ := strconv.Atoi(value)
		isWindow := 8 <= window && window <= fullWindow && value == strconv.Itoa(window)
		switch {
		case slices.Contains(seen, name):
			return params, false
		case name == "server_no_context_takeover" && !hasValue:
			params.serverForgets = true
		case name == "client_no_context_takeover" && !hasValue:
		case name == "server_max_window_bits" && isWindow:
			params.serverWindow = window
		case name == "client_max_window_bits" && (isWindow || !hasValue):
			params.clientWindow = true
		default:
			return params, false
		}
		seen = append(seen, name)
	}
	return params, true
}

// answerOffers accepts the first offer of compression that can be honoured, or returns "".
func answerOffers(offers string) string {
	for _, offer := range split(offers, ',') {
		switch params, ok := parseDeflate(offer); {
		case ok && params.serverWindow == 0:
			return deflateTerms
		case ok && params.serverWindow == fullWindow:
			return deflateTerms + "; server_max_window_bits=15"
		}
	}
	return ""
}

// acceptsTerms reports whether a server's extensions are a valid answer to deflateTerms.
func acceptsTerms(extensions []string) bool {
	params, ok := parseDeflate(extensions[0])
	return len(extensions) == 1 && ok && params.serverForgets && !params.clientWindow
}
