package nodehttp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

// A fieldList holds the fields of a message that is being sent. Each operation costs
// amortised constant time for each field that it is given.
type fieldList struct {
	fields []http1.Field // with an index, one that has been removed leaves a gap
	index  *fieldIndex   // nil until a long list is searched
}

type fieldIndex struct {
	places  map[string][]int // by the name in lower case
	covered int              // how many fields are indexed; the next search indexes the rest
	gaps    int
}

// mostUnindexed is how many fields are quicker to search than to index.
const mostUnindexed = 32

func isGap(f http1.Field) bool { return f.Name() == "" }

func (l *fieldList) indexed() bool { return l.index != nil || len(l.fields) > mostUnindexed }

// places returns where the fields of that name are.
func (l *fieldList) places(name string) []int {
	if l.index == nil {
		l.index = &fieldIndex{places: map[string][]int{}}
	}
	for index := l.index; index.covered < len(l.fields); index.covered++ {
		key := strings.ToLower(l.fields[index.covered].Name())
		index.places[key] = append(index.places[key], index.covered)
	}
	// ToLower also maps some letters that no valid name has, such as the Kelvin sign.
	if places := l.index.places[strings.ToLower(name)]; places != nil && sameName(l.fields[places[0]].Name(), name) {
		return places
	}
	return nil
}

func (l *fieldList) has(name string) bool {
	if l.indexed() {
		return l.places(name) != nil
	}
	for i := range l.fields {
		if sameName(l.fields[i].Name(), name) {
			return true
		}
	}
	return false
}

func (l *fieldList) add(f http1.Field) { l.fields = append(l.fields, f) }

func (l *fieldList) remove(name string) {
	switch {
	case !l.has(name):
	case l.index == nil:
		l.fields = slices.DeleteFunc(l.fields, func(f http1.Field) bool { return sameName(f.Name(), name) })
	default:
		for _, i := range l.places(name) {
			l.fields[i] = http1.Field{}
			l.index.gaps++
		}
		delete(l.index.places, strings.ToLower(name))
		if l.index.gaps > len(l.fields)/2 {
			l.fields, l.index = slices.DeleteFunc(l.fields, isGap), nil
		}
	}
}

var errFramedTwice = fmt.Errorf("%w: there can be only one Content-Length or Transfer-Encoding", ErrInvalidHead)

// framedBeside reports whether adding a Content-Length or Transfer-Encoding of that kind
// would leave the list with two such fields.
func (l *fieldList) framedBeside(kind fieldKind, replacing bool) bool {
	stays := func(name string) bool { return l.has(name) && (!replacing || kindOf(name) != kind) }
	return stays("Content-Length") || stays("Transfer-Encoding")
}

// put adds a field, if it can be sent. With replacing, it takes the place of those
// that have its name.
func (l *fieldList) put(name, value string, replacing bool) error {
	f, kind, err := checkField(name, value)
	switch {
	case err != nil:
		return err
	case kind.frames() && l.framedBeside(kind, replacing):
		return errFramedTwice
	case replacing && l.has(name):
		l.remove(name)
	}
	l.add(f)
	return nil
}

// merge is put for several fields, which do not replace each other. It changes
// nothing unless all can be sent.
func (l *fieldList) merge(more Header, replacing bool) error {
	l.fields = slices.Grow(l.fields, len(more))
	checked, framed := l.fields[len(l.fields):], false // checked uses the spare capacity of l.fields
	for _, field := range more {
		f, kind, err := checkField(field.Name, field.Value)
		switch {
		case err != nil:
			return err
		case kind.frames() && (framed || l.framedBeside(kind, replacing)):
			return errFramedTwice
		}
		checked, framed = append(checked, f), framed || kind.frames()
	}
	if replacing && len(l.fields) > 0 {
		for _, f := range checked {
			l.remove(f.Name())
		}
	}
	for _, f := range checked {
		l.add(f)
	}
	return nil
}

// header returns a copy.
func (l *fieldList) header() Header {
	h := make(Header, 0, len(l.fields))
	for _, f := range l.fields {
		if !isGap(f) {
			h.Add(f.Name(), f.Value())
		}
	}
	return h
}
