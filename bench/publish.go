//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const endMark = "<!-- end -->"

// publish puts the result between its marks in a page, and redraws its chart if
// the page shows one.
func (r result) publish(page string) error {
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	mark := "<!-- " + r.name + " -->"
	before, rest, _ := strings.Cut(string(text), mark)
	old, after, found := strings.Cut(rest, endMark)
	if !found || strings.Contains(old, "<!--") {
		return fmt.Errorf("%s has no place for it, from %s to %s", page, mark, endMark)
	}
	if chart := "charts/" + r.name + ".svg"; strings.Contains(string(text), "("+chart+")") {
		if err := os.WriteFile(filepath.Join(filepath.Dir(page), chart), r.chart(), 0o644); err != nil {
			return err
		}
	}
	return os.WriteFile(page, fmt.Appendf(nil, "%s%s\n**%s** (`%s`)\n\n%s\n%s%s", before, mark, r.title, r.name, r.markdown(), endMark, after), 0o644)
}
