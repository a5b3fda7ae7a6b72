package docs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func pages() []string {
	return append(uvtest.Must(filepath.Glob("*.md")), "../README.md", "../CONTRIBUTING.md")
}

func read(path string) string { return string(uvtest.Must(os.ReadFile(path))) }

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// compiledCode returns all of the project's Go, with its spacing squeezed.
func compiledCode(t *testing.T) string {
	var code strings.Builder
	require.NoError(t, filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && slices.Contains([]string{"third_party", ".git", "testdata"}, entry.Name()):
			return fs.SkipDir
		case filepath.Ext(path) == ".go":
			code.WriteString(squeeze(read(path)))
		}
		return err
	}))
	return code.String()
}

func TestEverySnippetIsCompiledCode(t *testing.T) {
	compiled, snippets := compiledCode(t), 0
	for _, page := range pages() {
		for _, block := range regexp.MustCompile("(?s)```go(.*?)(// Output:.*?)?```").FindAllStringSubmatch(read(page), -1) {
			snippets++
			code, output := squeeze(block[1]), squeeze(block[2])
			_, rest, found := strings.Cut(compiled, code)
			if assert.True(t, found, "%s shows code that is nowhere in the source:%s", page, block[1]) && output != "" {
				_, after, _ := strings.Cut(rest, "// Output:")
				assert.True(t, strings.HasPrefix("// Output:"+after, output+" }"), "%s shows another output than its example:%s", page, block[0])
			}
		}
	}
	assert.Positive(t, snippets)
}

// A reader copies the guide's listings, so each must be a whole file, and none may be missing.
func TestTheGuideShowsEachFileOfItsExample(t *testing.T) {
	files := []string{read("../examples/guide/first/main.go")}
	for _, path := range uvtest.Must(filepath.Glob("../examples/guide/*.go")) {
		if filepath.Base(path) != "main_test.go" { // It uses this project's internal packages.
			files = append(files, read(path))
		}
	}
	var listings []string
	for _, block := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(read("guide.md"), -1) {
		listings = append(listings, block[1])
	}
	assert.ElementsMatch(t, files, listings)
}

func TestEveryLinkLeadsToAFile(t *testing.T) {
	links := 0
	for _, page := range pages() {
		prose := regexp.MustCompile("(?s)```.*?```|`[^`]*`").ReplaceAllString(read(page), "")
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[)#]`).FindAllStringSubmatch(prose, -1) {
			links++
			_, err := os.Stat(filepath.Join(filepath.Dir(page), link[1]))
			assert.NoError(t, err, page)
		}
	}
	assert.Positive(t, links)
}
