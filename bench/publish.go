//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// place matches a benchmark's part of the page. With one size that is its lines of the
// main table, which go on while the first cell is empty. With several it is between marks.
func (b benchmark) place() *regexp.Regexp {
	name := regexp.QuoteMeta(b.name)
	if len(b.sizes) > 1 {
		return regexp.MustCompile("<!-- " + name + " -->\n[^<]*<!-- end -->")
	}
	return regexp.MustCompile("(?m)^\\| `" + name + "`: .*\n(\\|  \\|.*\n)*")
}

// publish rewrites the result's own part of a page, and redraws its chart if the page
// shows one.
func (r result) publish(page string) error {
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	if !r.place().Match(text) {
		return fmt.Errorf("%s has no place for %s", page, r.name)
	}
	if chart := "charts/" + r.name + ".svg"; strings.Contains(string(text), "("+chart+")") {
		if err := os.WriteFile(filepath.Join(filepath.Dir(page), chart), r.chart(), 0o644); err != nil {
			return err
		}
	}
	part := r.summary()
	if len(r.sizes) > 1 {
		part = fmt.Sprintf("<!-- %s -->\n**%s** (`%[1]s`)\n\n%[3]s\n<!-- end -->", r.name, r.title, r.markdown())
	}
	return os.WriteFile(page, r.place().ReplaceAllLiteral(text, []byte(part)), 0o644)
}

// summary renders the result's lines of the main table. A cell that would repeat the one
// above is left empty.
func (r result) summary() (lines string) {
	title := fmt.Sprintf("`%s`: %s", r.name, r.title)
	for i, m := range r.metrics {
		if i > 0 && !m.published {
			continue
		}
		figure := func(each row) string { return each.contender + " " + m.format(median(each.values(i))) }
		if len(r.contenders) == 1 {
			lines, title = lines+markdownLine(title, m.name, figure(r.rows[0]), "", ""), ""
		}
		measure, above := m.name, ""
		for _, c := range r.comparisons() {
			ours := figure(c.ours)
			if c.ours.contender == above {
				ours = ""
			}
			lines += markdownLine(title, measure, ours, figure(c.theirs), ratio(c.ours, c.theirs, i).String())
			title, measure, above = "", "", c.ours.contender
		}
	}
	return lines
}
