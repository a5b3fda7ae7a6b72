package fs

import (
	"math/big"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/files"
)

// plain is the result for a number or a boolean.
func (b *binding) plain(value any) result { return func() goja.Value { return b.VM.ToValue(value) } }

// name returns a file's name as a string, or with raw as its bytes.
func (b *binding) name(name string, raw bool) goja.Value {
	if raw {
		return b.ArrayBuffer([]byte(name))
	}
	return b.VM.ToValue(strings.ToValidUTF8(name, "\uFFFD"))
}

func numbers(bigint bool, values ...uint64) []any {
	converted := make([]any, len(values), len(values)+4)
	for i, value := range values {
		if bigint {
			converted[i] = new(big.Int).SetUint64(value)
		} else {
			converted[i] = float64(value)
		}
	}
	return converted
}

// status lists the fields of Stats. Times are in milliseconds, or with bigint in nanoseconds.
func (b *binding) status(s files.Status, bigint bool) result {
	return func() goja.Value {
		fields := numbers(bigint, s.Dev, s.Mode, s.Nlink, s.UID, s.GID, s.Rdev, s.BlockSize, s.Ino, s.Size, s.Blocks)
		for _, t := range [...]time.Time{s.Accessed, s.Modified, s.Changed, s.Born} {
			if bigint {
				whole := new(big.Int).Mul(big.NewInt(t.Unix()), big.NewInt(1e9))
				fields = append(fields, whole.Add(whole, big.NewInt(int64(t.Nanosecond()))))
			} else {
				fields = append(fields, float64(t.Unix())*1e3+float64(t.Nanosecond())/1e6)
			}
		}
		return b.VM.NewArray(fields...)
	}
}

// entries returns an array of the names and one of their types.
func (b *binding) entries(entries []files.Entry, raw bool) result {
	return func() goja.Value {
		names, types := make([]any, len(entries)), make([]any, len(entries))
		for i, entry := range entries {
			names[i], types[i] = b.name(entry.Name, raw), entry.Type
		}
		return b.VM.NewArray(b.VM.NewArray(names...), b.VM.NewArray(types...))
	}
}
