package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// plainRange reads a Range field by RFC 9110, which http.ServeContent does not follow
// for unusual ones. It returns one range inside the file, or one past its end if none
// can be satisfied. It returns "", which sends the whole file, for a unit other than
// bytes, a malformed field, several ranges or an empty file.
func plainRange(value string, size int64) string {
	unit, set, _ := strings.Cut(value, "=")
	if len(unit) != len("bytes") || !strings.EqualFold(unit, "bytes") || size == 0 {
		return ""
	}
	chosen, satisfiable := "", 0
	for spec := range strings.SplitSeq(set, ",") {
		if spec = strings.Trim(spec, " \t"); spec == "" {
			continue
		}
		first, last, ok := bounds(spec, size)
		switch {
		case !ok:
			return ""
		case first < size:
			chosen = fmt.Sprintf("bytes=%d-%d", first, last)
			satisfiable++
		case chosen == "":
			chosen = fmt.Sprintf("bytes=%d-", size)
		}
	}
	if satisfiable > 1 {
		return ""
	}
	return chosen
}

// bounds reads "first-last", "first-" or "-count".
func bounds(spec string, size int64) (first, last int64, ok bool) {
	from, to, hasDash := strings.Cut(spec, "-")
	first, firstOK := number(from)
	last, lastOK := number(to)
	switch {
	case from == "":
		return max(size-last, 0), size - 1, lastOK
	case to == "":
		return first, size - 1, firstOK && hasDash
	}
	return first, min(last, size-1), firstOK && lastOK && first <= last
}

// number parses digits. A number too large for an int64 gives the largest one.
func number(digits string) (n int64, ok bool) {
	value, err := strconv.ParseUint(digits, 10, 63)
	return int64(value), err == nil || errors.Is(err, strconv.ErrRange) && strings.Trim(digits, "0123456789") == ""
}
