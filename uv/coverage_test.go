package uv_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

// An apiRow is a row of a table in docs/libuv-api.md.
type apiRow struct {
	functions, goNames []string
	notes              string
}

func submatches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func apiRows(t *testing.T) (rows []apiRow) {
	const quoted = "`([^`]+)`"
	for line := range strings.Lines(string(uvtest.Must(os.ReadFile("../docs/libuv-api.md")))) {
		if strings.HasPrefix(line, "| `") {
			cells := strings.Split(line, "|")
			require.Len(t, cells, 5, line)
			rows = append(rows, apiRow{submatches(quoted, cells[1]), submatches(quoted, cells[2]), strings.TrimSpace(cells[3])})
		}
	}
	require.NotEmpty(t, rows)
	return rows
}

func askGo(t *testing.T, args ...string) string {
	uvtest.SkipOnWine(t, "Wine has no go command or C compiler to ask")
	return strings.TrimSpace(string(uvtest.Must(exec.Command("go", args...).Output())))
}

// compiledHeader asks the C compiler, with cgo's flags, which uv.h it reads.
func compiledHeader(t *testing.T) string {
	var line []string
	for _, word := range submatches(`("[^"]*"|'[^']*'|\S+)`, askGo(t, "env", "CC", "CGO_CPPFLAGS", "CGO_CFLAGS")) {
		line = append(line, strings.Trim(word, `"'`))
	}
	line = append(line, strings.Split(askGo(t, "list", "-f", `{{join .CgoCFLAGS "\n"}}`, "../internal/cbridge"), "\n")...)
	line = slices.DeleteFunc(line, func(word string) bool { return word == "" })
	preprocess := exec.Command(line[0], append(line[1:], "-E", "-x", "c", "-")...)
	preprocess.Stdin = strings.NewReader("#include <uv.h>\nminor is UV_VERSION_MINOR\n")
	output := string(uvtest.Must(preprocess.Output()))
	require.Equal(t, []string{fmt.Sprint(cbridge.HeaderVersion.Minor())}, submatches(`minor is\s+(?:#.*\s+)*(\d+)`, output))
	return submatches(`(?m)^# \d+ "(.*[/\\]uv\.h)"`, output)[0]
}

func TestEveryFunctionInTheHeaderIsDocumented(t *testing.T) {
	header := string(uvtest.Must(os.ReadFile(compiledHeader(t))))
	functions := submatches(`(?m)^UV_EXTERN\b[^;(]*\b(uv_\w+)\s*\(`, header)
	require.GreaterOrEqual(t, len(functions), 293)

	mentions := map[string]int{}
	for _, row := range apiRows(t) {
		assert.True(t, len(row.goNames) > 0 || row.notes != "", "%v has neither a Go name nor a reason", row.functions)
		for _, function := range row.functions {
			mentions[function]++
		}
	}
	for _, function := range functions {
		assert.Equal(t, 1, mentions[function], "rows for %s", function)
		delete(mentions, function)
	}
	if cbridge.HeaderVersion.AtLeast(52) {
		assert.Empty(t, mentions, "not in uv.h")
	}
}

func TestEveryDocumentedGoNameExists(t *testing.T) {
	types := map[string]reflect.Type{"Handle": reflect.TypeFor[uv.Handle](), "Stream": reflect.TypeFor[uv.Stream](), "Errno": reflect.TypeFor[uv.Errno](), "Request": reflect.TypeFor[uv.Request]()}
	for _, t := range resourceTypes() {
		if t.Kind() == reflect.Pointer {
			types[t.Elem().Name()] = t
		}
	}
	library := filepath.Join(askGo(t, "env", "GOROOT"), "src")
	for _, row := range apiRows(t) {
		for _, name := range row.goNames {
			first, rest, qualified := strings.Cut(name, ".")
			var exists bool
			switch {
			case !qualified:
				_, exists = declarations()[name]
			case types[first] != nil:
				_, exists = types[first].MethodByName(rest)
			default:
				exists = packageDeclares(filepath.Join(library, first), rest)
			}
			assert.True(t, exists, "%s does not exist", name)
		}
	}
}

// packageDeclares looks for a function, type or Type.Method, on any system.
func packageDeclares(dir, name string) bool {
	pattern := `\n(func|type) ` + name + `\b`
	if receiver, method, ok := strings.Cut(name, "."); ok {
		pattern = `\nfunc \(\w+ \*?` + receiver + `\) ` + method + `\(`
	}
	declaration := regexp.MustCompile(pattern)
	return slices.ContainsFunc(uvtest.Must(filepath.Glob(filepath.Join(dir, "*.go"))), func(path string) bool {
		return !strings.HasSuffix(path, "_test.go") && declaration.Match(uvtest.Must(os.ReadFile(path)))
	})
}

func TestOnlyOneHeaderNamesLibuvsPrivateFields(t *testing.T) {
	var fields []string
	for _, name := range []string{"uv.h", "uv/unix.h", "uv/win.h"} {
		header, _ := os.ReadFile(filepath.Join(filepath.Dir(compiledHeader(t)), name)) // a package may omit the other system's
		for _, macro := range submatches(`#define UV_\w+_PRIVATE_FIELDS((?:.*\\\n)*.*)`, string(header)) {
			// A name of one word, such as fd, is too common to tell whose it is.
			fields = append(fields, submatches(`\b([a-z]+_\w+)(?:\[\d+\])?;`, macro)...)
		}
	}
	require.Contains(t, fields, "io_watcher")
	use := `(?:->|\.)(` + strings.Join(fields, "|") + `)\b`
	for _, path := range uvtest.Must(filepath.Glob("../internal/cbridge/*.[ch]")) {
		found := submatches(use, string(uvtest.Must(os.ReadFile(path))))
		assert.Equal(t, filepath.Base(path) == "private.h", len(found) > 0, "%s names %v", path, found)
	}
}
