package http

import (
	"fmt"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

// A headWriter turns the fields of an OutgoingMessage into text, and decides how its body is
// framed and whether its connection lasts. It reads and sets the message's properties, which
// types.d.ts describes.
type headWriter struct {
	*binding
	message *goja.Object
	text    []byte
	// given says which of the fields that bear on the rest of the head the script has set.
	given struct{ connection, encoding, length, date, expect, trailer, keepAlive bool }
}

// usualHeadBytes is room for most heads.
const usualHeadBytes = 256

func (b *binding) storeHead(a host.Args) goja.Value {
	w := headWriter{binding: b, message: a.Object(0), text: append(make([]byte, 0, usualHeadBytes), a.String(1)...)}
	if a.Bool(2) {
		w.addFields(a.Value(2).ToObject(b.VM), a.Bool(3))
	}
	if !w.given.date && w.is("sendDate") {
		w.add(b.dateLine())
	}
	if w.is("chunkedEncoding") {
		if status := w.get("statusCode").ToFloat(); status == http.StatusNoContent || status == http.StatusNotModified {
			// Some peers would wait for a last chunk, and others would take it for the next response.
			w.set("chunkedEncoding", false)
			w.set("shouldKeepAlive", false)
		}
	}
	if !w.given.connection {
		w.addConnection()
	}
	if !w.given.length && !w.given.encoding {
		w.addFraming()
	}
	if w.given.trailer && !w.is("chunkedEncoding") {
		panic(b.callIn("http/errors.js", "httpError", b.VM.ToValue("ERR_HTTP_TRAILER_INVALID")))
	}
	w.add("\r\n")
	w.set("_header", string(w.text))
	return b.VM.ToValue(w.given.expect)
}

func (w *headWriter) get(name string) goja.Value { return orUndefined(w.message.Get(name)) }
func (w *headWriter) is(name string) bool        { return w.get(name).ToBoolean() }
func (w *headWriter) add(text string)            { w.text = append(w.text, text...) }

func (w *headWriter) set(name string, value any) {
	if err := w.message.Set(name, value); err != nil {
		panic(err)
	}
}

// addFields takes a flat list, the message's own _fields, or any other object.
func (w *headWriter) addFields(fields *goja.Object, isList bool) {
	switch {
	case isList:
		for i := int64(0); i < orUndefined(fields.Get("length")).ToInteger(); i += 2 {
			w.addField(orUndefined(fields.GetIdx(i)), orUndefined(fields.GetIdx(i+1)))
		}
	case fields.SameAs(w.get("_fields")):
		for _, key := range fields.Keys() {
			pair := orUndefined(fields.Get(key)).ToObject(w.VM)
			w.addField(orUndefined(pair.GetIdx(0)), orUndefined(pair.GetIdx(1)))
		}
	default:
		for _, name := range fields.Keys() {
			w.addField(w.VM.ToValue(name), orUndefined(fields.Get(name)))
		}
	}
}

// addField leaves it to fields.js to convert an unusual value, and to throw for what is invalid.
func (w *headWriter) addField(name, value goja.Value) {
	if isPlainField(name, value) {
		w.addLine(name.String(), value)
		return
	}
	w.callIn("http/fields.js", "validateHeaderName", name)
	texts := w.callIn("http/fields.js", "textsOf", w.message, name, value).ToObject(w.VM)
	for i := range orUndefined(texts.Get("length")).ToInteger() {
		w.addLine(name.String(), orUndefined(texts.GetIdx(i)))
	}
}

// addLine adds a valid field, and notes what it says.
func (w *headWriter) addLine(name string, value goja.Value) {
	text := value.String()
	w.add(name)
	w.add(": ")
	w.add(text)
	w.add("\r\n")
	is := func(known string) bool { return len(name) == len(known) && strings.EqualFold(name, known) }
	switch {
	case is("Content-Length"):
		w.given.length = true
		w.set("_contentLength", value.ToNumber())
	case is("Transfer-Encoding"):
		w.given.encoding = true
		if http1.HasToken(text, "chunked") {
			w.set("chunkedEncoding", true)
		}
	case is("Connection"):
		w.given.connection = true
		if http1.HasToken(text, "close") {
			w.set("_last", true)
		} else {
			w.set("shouldKeepAlive", true)
		}
	case is("Date"):
		w.given.date = true
	case is("Expect"):
		w.given.expect = true
	case is("Trailer"):
		w.given.trailer = true
	case is("Keep-Alive"):
		w.given.keepAlive = true
	}
}

// addConnection adds the lines about the connection, for a message that has no Connection field.
func (w *headWriter) addConnection() {
	switch {
	case w.is("_removedConnection"):
		w.set("_last", !w.is("shouldKeepAlive"))
	case !w.is("shouldKeepAlive") || !w.given.length && !w.is("useChunkedEncodingByDefault") && !w.is("agent"):
		w.set("_last", true)
		w.add("Connection: close\r\n")
	case w.is("maxRequestsOnConnectionReached"):
		w.add("Connection: close\r\n")
	default:
		w.add("Connection: keep-alive\r\n")
		if timeout := w.get("_keepAliveTimeout"); timeout.ToBoolean() && !w.given.keepAlive && w.is("_defaultKeepAlive") {
			w.add("Keep-Alive: timeout=")
			w.add(w.VM.ToValue(math.Floor(timeout.ToFloat() / 1000)).String())
			if most := w.get("_maxRequestsPerSocket"); most.ToFloat() > 0 {
				w.add(", max=" + most.ToNumber().String())
			}
			w.add("\r\n")
		}
	}
}

// addFraming adds the line that frames the body, for a message that has none.
func (w *headWriter) addFraming() {
	length, mayChunk := w.get("_contentLength"), w.is("useChunkedEncodingByDefault")
	switch {
	case !w.is("_hasBody"):
		w.set("chunkedEncoding", false)
	case mayChunk && !goja.IsNull(length) && !w.given.trailer && !w.is("_removedContLen"):
		w.add("Content-Length: " + length.ToNumber().String() + "\r\n")
	case mayChunk && !w.is("_removedTE"):
		w.set("chunkedEncoding", true)
		w.add("Transfer-Encoding: chunked\r\n")
	default:
		w.set("_last", true) // only the end of the connection can end this body
	}
}

// dateLine formats the date once a second.
func (b *binding) dateLine() string {
	if now := time.Now(); now.Unix() != b.date.second {
		b.date.second, b.date.line = now.Unix(), fmt.Sprintf("Date: %s\r\n", now.UTC().Format(http.TimeFormat))
	}
	return b.date.line
}
