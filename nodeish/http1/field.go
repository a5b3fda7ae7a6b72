package http1

import "fmt"

// A Field is a name and a value that are safe to send. It is checked once, when it is
// made, however often it is encoded. An [Encoder] leaves the zero Field out.
type Field struct{ name, value string }

// NewField fails with [ErrInvalid] unless name is a token and value has no control
// character but tab. The error quotes the name only if it is valid, as it might
// otherwise be a whole line with its value.
func NewField(name, value string) (Field, error) {
	switch {
	case !ValidToken(name):
		return Field{}, errFieldName
	case !ValidValue(value):
		return Field{}, fmt.Errorf("%w: the value of %s has a control character", ErrInvalid, name)
	}
	return Field{name, value}, nil
}

var errFieldName = fmt.Errorf("%w: a field's name is empty, or has a character that is not allowed", ErrInvalid)

// Name returns the name as it was given.
func (f Field) Name() string { return f.name }

// Value returns the value as it was given.
func (f Field) Value() string { return f.value }

func (f Field) appendTo(b []byte) []byte {
	if f.name == "" {
		return b
	}
	return append(append(append(append(b, f.name...), ": "...), f.value...), crlf...)
}
