//go:build linux

package main

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"slices"
)

const (
	chartWidth          = 720
	plotLeft, plotRight = 100.0, 590.0
	plotTop             = 56.0
	ink, faint          = "#24292f", "#d8dee4"
)

// Colours that stay apart for readers who are colour-blind (Okabe and Ito).
var palette = []string{"#999999", "#e69f00", "#009e73", "#0072b2"}

type drawing struct{ bytes.Buffer }

func (d *drawing) text(x, y float64, anchor, colour, text string) {
	fmt.Fprintf(d, "<text x=\"%.0f\" y=\"%.0f\" text-anchor=%q fill=%q>%s</text>\n", x, y, anchor, colour, html.EscapeString(text))
}

func (d *drawing) line(x1, y1, x2, y2 float64, colour string, width int) {
	fmt.Fprintf(d, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=%q stroke-width=\"%d\"/>\n", x1, y1, x2, y2, colour, width)
}

// chart draws the first metric as SVG.
func (r result) chart() []byte {
	var d drawing
	draw := r.drawBars
	if len(r.sizes) > 1 {
		draw = r.drawLines
	}
	d.text(12, 22, "start", ink, r.title)
	height := draw(&d)
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%.0f" font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="#fff"/>
%s</svg>
`, chartWidth, height, d.Bytes())
}

func (r result) drawBars(d *drawing) (height float64) {
	const rowHeight = 26
	m, longest := r.metrics[0], 0.0
	for _, each := range r.rows {
		longest = max(longest, quantile(each.values(0), 0.75))
	}
	x := func(value float64) float64 { return plotLeft + (plotRight-plotLeft)*value/longest }
	d.text(12, 42, "start", palette[0], m.name+": median and quartiles; shorter is better")
	for i, each := range r.rows {
		y, values, colour := plotTop+rowHeight*(float64(i)+0.5), each.values(0), palette[0]
		if slices.Contains(ours, each.contender) {
			colour = palette[3]
		}
		d.text(plotLeft-8, y+4, "end", ink, each.contender)
		d.line(plotLeft, y, x(median(values)), y, colour, 18)
		d.line(x(quantile(values, 0.25)), y, x(quantile(values, 0.75)), y, ink, 2)
		d.text(x(quantile(values, 0.75))+8, y+4, "start", ink, m.format(median(values)))
	}
	return plotTop + rowHeight*float64(len(r.rows)) + 10
}

func (r result) drawLines(d *drawing) (height float64) {
	const plotBottom = 300.0
	low, high := math.Inf(1), math.Inf(-1)
	for _, each := range r.rows {
		power := math.Log10(median(each.values(0)))
		low, high = min(low, math.Floor(power)), max(high, math.Floor(power)+1)
	}
	y := func(value float64) float64 {
		return plotBottom - (plotBottom-plotTop)*(math.Log10(value)-low)/(high-low)
	}
	x := func(column int) float64 {
		return plotLeft + (plotRight-plotLeft)*float64(column)/float64(len(r.sizes)-1)
	}
	d.text(12, 42, "start", palette[0], r.metrics[0].name+" by "+r.sizeName+": medians, on logarithmic axes")
	for power := low; power <= high; power++ {
		value := math.Pow(10, power)
		d.line(plotLeft, y(value), plotRight, y(value), faint, 1)
		d.text(plotLeft-8, y(value)+4, "end", ink, r.metrics[0].format(value))
	}
	for column, size := range r.sizes {
		d.text(x(column), plotBottom+20, "middle", ink, count(size))
	}
	for i, name := range r.names() {
		colour, previous := palette[i%len(palette)], math.NaN()
		d.text(plotRight+16, plotTop+20*float64(i)+4, "start", colour, name)
		for column, size := range r.sizes {
			each, ran := r.row(name, size)
			if !ran {
				break
			}
			at := y(median(each.values(0)))
			if column > 0 {
				d.line(x(column-1), previous, x(column), at, colour, 2)
			}
			// Marks shrink from one contender to the next, so that equal values all show.
			fmt.Fprintf(d, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=%q/>\n", x(column), at, 7.5-1.5*float64(i%len(palette)), colour)
			previous = at
		}
	}
	return plotBottom + 32
}
