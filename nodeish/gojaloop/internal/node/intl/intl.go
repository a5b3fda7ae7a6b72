// Package intl is the Go half of the global Intl.
package intl

import (
	"maps"
	"unicode"
	"unicode/utf16"

	"github.com/dop251/goja"
	"github.com/rivo/uniseg"
	"golang.org/x/text/collate"
	"golang.org/x/text/currency"
	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

var pluralForms = map[plural.Form]string{
	plural.Other: "other", plural.Zero: "zero", plural.One: "one", plural.Two: "two", plural.Few: "few", plural.Many: "many",
}

// Binding has the members that binding.d.ts describes.
func Binding(h *host.Host) host.Members {
	vm := h.VM
	tagOf := func(a host.Args) language.Tag { return language.Make(a.String(0)) }
	members := host.Members{
		"canonicalLocale": func(a host.Args) goja.Value {
			tag, err := language.Deprecated.Parse(a.String(0))
			if err != nil {
				return nil
			}
			return vm.ToValue(tag.String())
		},
		"segmentEnds": func(a host.Args) goja.Value { return vm.NewArray(segmentEnds(a.String(0), a.String(1))...) },
		"hasLetters": func(a host.Args) goja.Value {
			for _, r := range a.String(0) {
				if unicode.IsLetter(r) || unicode.IsNumber(r) {
					return vm.ToValue(true)
				}
			}
			return vm.ToValue(false)
		},
		"newCollator": func(a host.Args) goja.Value {
			var options []collate.Option
			for i, option := range []collate.Option{collate.Numeric, collate.IgnoreCase, collate.IgnoreDiacritics} {
				if a.Bool(i + 1) {
					options = append(options, option)
				}
			}
			return host.Wrap(h, collate.New(tagOf(a), options...))
		},
		"collate": func(a host.Args) goja.Value {
			return vm.ToValue(host.Unwrap[*collate.Collator](a, 0).CompareString(a.String(1), a.String(2)))
		},
		"pluralForm": func(a host.Args) goja.Value {
			rules := plural.Cardinal
			if a.Bool(1) {
				rules = plural.Ordinal
			}
			whole, fraction := a.String(2), a.String(3)
			digits := []byte(whole + fraction)
			for i := range digits {
				digits[i] = (digits[i] - '0') % 10
			}
			return vm.ToValue(pluralForms[rules.MatchDigits(tagOf(a), digits, len(whole), len(fraction))])
		},
		"numberSample": func(a host.Args) goja.Value {
			const sample = -1234567890.5
			if a.Bool(1) {
				return vm.ToValue(message.NewPrinter(tagOf(a)).Sprint(number.Percent(sample/100, number.MaxFractionDigits(1))))
			}
			return vm.ToValue(message.NewPrinter(tagOf(a)).Sprint(number.Decimal(sample)))
		},
		"currencyFacts": func(a host.Args) goja.Value {
			unit, err := currency.ParseISO(a.String(1))
			if err != nil {
				return nil
			}
			digits, _ := currency.Standard.Rounding(unit)
			printer := message.NewPrinter(tagOf(a))
			return vm.NewArray(printer.Sprint(currency.Symbol(unit)), printer.Sprint(currency.NarrowSymbol(unit)), digits)
		},
	}
	maps.Copy(members, zoneMembers(h))
	return members
}

// segmentEnds returns where each segment ends, in UTF-16 code units.
func segmentEnds(text, granularity string) (ends []any) {
	for end, state := 0, -1; text != ""; {
		var segment string
		switch granularity {
		case "word":
			segment, text, state = uniseg.FirstWordInString(text, state)
		case "sentence":
			segment, text, state = uniseg.FirstSentenceInString(text, state)
		default:
			segment, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		}
		for _, r := range segment {
			end += utf16.RuneLen(r)
		}
		ends = append(ends, end)
	}
	return ends
}
