package http1

import "errors"

// The errors of an [Encoder].
var (
	// ErrInvalid means that a part of a message has a character that is not allowed,
	// contradicts the framing, or comes out of order.
	ErrInvalid = errors.New("http1: invalid message")
	// ErrLength means that a body is longer or shorter than its head says.
	ErrLength = errors.New("http1: the body does not match its length")
)

// A ParseError says why a [Decoder] refuses its input.
type ParseError struct {
	Code   string // Node's, such as "HPE_INVALID_METHOD"
	Reason string // in words, which never quote the input
}

// Error returns the reason and the code.
func (e *ParseError) Error() string { return e.Reason + " (" + e.Code + ")" }

// Status returns the status with which a server refuses such a request: 431 for a
// head or trailers that are too long, 413 for a chunk's extensions, or else 400.
func (e *ParseError) Status() int {
	switch e.Code {
	case codeHeaderOverflow:
		return 431
	case codeExtensionsOverflow:
		return 413
	}
	return 400
}

const (
	codeMethod             = "HPE_INVALID_METHOD"
	codeTarget             = "HPE_INVALID_URL"
	codeConstant           = "HPE_INVALID_CONSTANT"
	codeVersion            = "HPE_INVALID_VERSION"
	codeStatus             = "HPE_INVALID_STATUS"
	codeField              = "HPE_INVALID_HEADER_TOKEN"
	codeLength             = "HPE_INVALID_CONTENT_LENGTH"
	codeSecondLength       = "HPE_UNEXPECTED_CONTENT_LENGTH"
	codeEncoding           = "HPE_INVALID_TRANSFER_ENCODING"
	codeChunkSize          = "HPE_INVALID_CHUNK_SIZE"
	codeCRExpected         = "HPE_CR_EXPECTED"
	codeLFExpected         = "HPE_LF_EXPECTED"
	codeStrict             = "HPE_STRICT"
	codeEOF                = "HPE_INVALID_EOF_STATE"
	codeHeaderOverflow     = "HPE_HEADER_OVERFLOW"
	codeExtensionsOverflow = "HPE_CHUNK_EXTENSIONS_OVERFLOW"
)

func refuse(code, reason string) error { return &ParseError{code, reason} }

const bareLF = "a line ends without CR"
