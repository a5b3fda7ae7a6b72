package nodehttp

import (
	"fmt"
	"slices"
	"strings"
)

// A fieldList holds the fields of a message that is being sent. Each operation costs
// amortised constant time for each field that it is given.
type fieldList struct {
	fields Header      // with an index, one that has been removed leaves a gap
	index  *fieldIndex // nil until a long list is searched
}

type fieldIndex struct {
	places map[string][]int // by the name in lower case
	gaps   int
}

// mostUnindexed is how many fields are quicker to search than to index.
const mostUnindexed = 32

func (f Field) isGap() bool { return f.Name == "" }

func (l *fieldList) indexed() bool { return l.index != nil || len(l.fields) > mostUnindexed }

// places returns where the fields of that name are.
func (l *fieldList) places(name string) []int {
	if l.index == nil {
		l.index = &fieldIndex{places: map[string][]int{}}
		for i, f := range l.fields {
			l.index.note(f.Name, i)
		}
	}
	// ToLower also maps some letters that no valid name has, such as the Kelvin sign.
	if places := l.index.places[strings.ToLower(name)]; places != nil && sameName(l.fields[places[0]].Name, name) {
		return places
	}
	return nil
}

func (index *fieldIndex) note(name string, place int) {
	key := strings.ToLower(name)
	index.places[key] = append(index.places[key], place)
}

func (l *fieldList) has(name string) bool {
	if l.indexed() {
		return l.places(name) != nil
	}
	return l.fields.Has(name)
}

func (l *fieldList) add(f Field) {
	if l.index != nil {
		l.index.note(f.Name, len(l.fields))
	}
	l.fields = append(l.fields, f)
}

func (l *fieldList) remove(name string) {
	switch {
	case !l.has(name):
	case l.index == nil:
		l.fields.Del(name)
	default:
		for _, i := range l.places(name) {
			l.fields[i] = Field{}
			l.index.gaps++
		}
		delete(l.index.places, strings.ToLower(name))
		if l.index.gaps > len(l.fields)/2 {
			l.fields, l.index = slices.DeleteFunc(l.fields, Field.isGap), nil
		}
	}
}

// merge adds the fields of more. With replacing, they take the place of those that
// have their names. It changes nothing unless all can be sent.
func (l *fieldList) merge(more Header, replacing bool) error {
	framed := false
	for _, f := range more {
		kind, err := f.check()
		if err != nil {
			return err
		}
		if !kind.frames() {
			continue
		}
		stays := func(name string) bool { return l.has(name) && (!replacing || kindOf(name) != kind) }
		if framed || stays("Content-Length") || stays("Transfer-Encoding") {
			return fmt.Errorf("%w: there can be only one Content-Length or Transfer-Encoding", ErrInvalidHead)
		}
		framed = true
	}
	if replacing && len(l.fields) > 0 {
		for _, f := range more {
			l.remove(f.Name)
		}
	}
	l.fields = slices.Grow(l.fields, len(more))
	for _, f := range more {
		l.add(f)
	}
	return nil
}

// header returns a copy.
func (l *fieldList) header() Header { return slices.DeleteFunc(slices.Clone(l.fields), Field.isGap) }
