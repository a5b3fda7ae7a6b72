package buffer

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"
	"golang.org/x/text/encoding/unicode"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// maxStringLength is V8's limit, in UTF-16 code units.
const maxStringLength = 0x1fffffe8

var errStringTooLong = &host.Error{Type: "Error", Code: "ERR_STRING_TOO_LONG", Message: fmt.Sprintf("Cannot create a string longer than %#x characters", maxStringLength)}

// toBytes returns what a string stands for in an encoding that has its usual name.
func toBytes(s goja.String, encoding string) []byte {
	switch encoding {
	case "latin1", "ascii":
		return lowBytes(s)
	case "utf16le":
		p := make([]byte, 2*s.Length())
		for i := range len(p) / 2 {
			binary.LittleEndian.PutUint16(p[2*i:], s.CharAt(i))
		}
		return p
	case "hex":
		p := lowBytes(s)
		p, _ = hex.AppendDecode(nil, p[:len(p)&^1]) // Node too keeps what comes before a bad digit
		return p
	case "base64", "base64url":
		return fromBase64(lowBytes(s))
	}
	return []byte(s.String())
}

// lowBytes returns the low byte of each code unit.
func lowBytes(s goja.String) []byte {
	text, length := s.String(), s.Length()
	if len(text) == length {
		return []byte(text)
	}
	p := make([]byte, length)
	for i := range p {
		p[i] = byte(s.CharAt(i))
	}
	return p
}

// fromBase64 takes both alphabets, skips other characters and stops at padding. It overwrites text.
func fromBase64(text []byte) []byte {
	digits := text[:0]
	for _, c := range text {
		if c == '=' {
			break
		}
		if digit := base64Digits[c]; digit != 0 {
			digits = append(digits, digit)
		}
	}
	if len(digits)%4 == 1 {
		digits = digits[:len(digits)-1]
	}
	p, _ := base64.RawStdEncoding.AppendDecode(nil, digits) // only whole groups of digits are left
	return p
}

// base64Digits maps a character to its digit in the standard alphabet, or to 0.
var base64Digits = func() (digits [256]byte) {
	for _, c := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/") {
		digits[c] = c
	}
	digits['-'], digits['_'] = '+', '/'
	return digits
}()

// fromStrictBase64 is the web's decoder, which allows only white space beside the standard alphabet.
// It returns a message for any other text.
func fromStrictBase64(text string) (p []byte, fault string) {
	digits := slices.DeleteFunc([]byte(text), func(c byte) bool { return strings.IndexByte("\t\n\f\r ", c) >= 0 })
	if len(digits)%4 == 0 {
		for i := 0; i < 2 && len(digits) > 0 && digits[len(digits)-1] == '='; i++ {
			digits = digits[:len(digits)-1]
		}
	}
	if slices.ContainsFunc(digits, func(c byte) bool { return c == 0 || base64Digits[c] != c }) {
		return nil, "Invalid character"
	}
	if len(digits)%4 == 1 {
		return nil, "The string to be decoded is not correctly encoded."
	}
	return fromBase64(digits), ""
}

// fitting returns how many of the first bytes of p fit in room without cutting a character.
func fitting(p []byte, room int, encoding string) int {
	if len(p) <= room {
		return len(p)
	}
	if encoding == "utf16le" {
		return room &^ 1
	}
	for encoding == "utf8" && room > 0 && !utf8.RuneStart(p[room]) {
		room--
	}
	return room
}

// toString is the reverse of toBytes.
func toString(h *host.Host, p []byte, encoding string) goja.Value {
	if lengthAsString(p, encoding) > maxStringLength {
		h.Throw(errStringTooLong)
	}
	switch encoding {
	case "ascii", "latin1":
		return fromLowBytes(h, p, encoding == "ascii")
	case "utf16le":
		units := make([]uint16, len(p)/2)
		for i := range units {
			units[i] = binary.LittleEndian.Uint16(p[2*i:])
		}
		return goja.StringFromUTF16(units)
	case "hex":
		return h.VM.ToValue(hex.EncodeToString(p))
	case "base64":
		return h.VM.ToValue(base64.StdEncoding.EncodeToString(p))
	case "base64url":
		return h.VM.ToValue(base64.RawURLEncoding.EncodeToString(p))
	}
	return h.VM.ToValue(ValidUTF8(p))
}

// ValidUTF8 replaces each ill-formed sequence with one U+FFFD as Node does, where Go would replace each byte.
func ValidUTF8(p []byte) string {
	if !utf8.Valid(p) {
		p, _ = unicode.UTF8.NewDecoder().Bytes(p) // it replaces, and never fails
	}
	return string(p)
}

// lengthAsString is exact enough to compare with maxStringLength.
func lengthAsString(p []byte, encoding string) int64 {
	n := int64(len(p))
	switch {
	case encoding == "hex":
		return 2 * n
	case encoding == "utf16le":
		return n / 2
	case strings.HasPrefix(encoding, "base64"):
		return (n + 2) / 3 * 4
	case encoding == "utf8" && n > maxStringLength && n <= 3*maxStringLength:
		for n = 0; len(p) > 0 && n <= maxStringLength; {
			r, size := utf8.DecodeRune(p)
			n, p = n+int64(utf16.RuneLen(r)), p[size:]
		}
	}
	return n
}

func fromLowBytes(h *host.Host, p []byte, sevenBits bool) goja.Value {
	if isASCII(p) {
		return h.VM.ToValue(string(p))
	}
	units := make([]uint16, len(p))
	for i, c := range p {
		if sevenBits {
			c &= 0x7f
		}
		units[i] = uint16(c)
	}
	return goja.StringFromUTF16(units)
}

func isASCII(p []byte) bool {
	return !slices.ContainsFunc(p, func(c byte) bool { return c >= utf8.RuneSelf })
}
