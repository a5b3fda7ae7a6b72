package main

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
)

// The picture has a row for each callback and a lane for each queue.
const (
	width     = 1060
	top       = 40
	rowHeight = 26
	footer    = 34
	lanesLeft = 178
	laneWidth = 58
	dotRadius = 6
)

type lane struct{ name, color string }

var lanes = []lane{
	{"main", "#57606a"}, {"tick", "#cf222e"}, {"microtask", "#8250df"}, {"pool", "#9a6700"}, {"I/O", "#0969da"},
	{"immediate", "#1a7f37"}, {"close", "#bf3989"}, {"timer", "#bc4c00"}, {"exit", "#57606a"},
}

func laneOf(queue string) (x int, color string) {
	i := slices.IndexFunc(lanes, func(l lane) bool { return l.name == queue })
	if i < 0 { // beforeExit
		i = len(lanes) - 1
	}
	return lanesLeft + i*laneWidth + laneWidth/2, lanes[i].color
}

func rowY(row int) int { return top + row*rowHeight + rowHeight/2 }

type canvas struct{ bytes.Buffer }

func (c *canvas) add(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

func (c *canvas) text(x, y int, attributes, text string) {
	fmt.Fprintf(c, `<text x="%d" y="%d" %s>`, x, y+4, attributes)
	_ = xml.EscapeText(c, []byte(text)) // a Buffer takes everything
	c.add("</text>")
}

// svg draws the timeline from top to bottom.
func (t *timeline) svg() []byte {
	c := &canvas{}
	bottom := top + len(t.callbacks)*rowHeight
	c.add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="Helvetica, Arial, sans-serif" font-size="13">`, width, bottom+footer)
	c.add(`<title>The callbacks of one run of the tour, by queue and phase</title>`)
	c.add(`<marker id="head" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="7" markerHeight="7" orient="auto"><path d="M0 0L8 4L0 8z" fill="#6e7781"/></marker>`)
	c.add(`<rect width="100%%" height="100%%" fill="#fff"/>`)
	t.drawPhases(c)
	c.text(lanesLeft-14, top/2, `text-anchor="end" fill="#57606a" font-size="11"`, "ms")
	for _, l := range lanes {
		x, _ := laneOf(l.name)
		c.text(x, top/2, `text-anchor="middle" font-size="11" font-weight="bold" fill="`+l.color+`"`, l.name)
		c.add(`<path d="M%d %dV%d" stroke="%s" stroke-opacity=".15"/>`, x, top, bottom, l.color)
	}
	for _, request := range t.pool {
		x, color := laneOf("pool")
		y := rowY(request[0])
		c.add(`<rect x="%d" y="%d" width="10" height="%d" rx="5" fill="%s" fill-opacity=".6"/>`, x-5, y, rowY(request[1])-y, color)
	}
	t.drawArrows(c)
	t.drawCallbacks(c)
	c.text(10, bottom+footer/2, `fill="#57606a" font-size="12"`,
		"A dot is a callback, and an arrow leads to it from the one that scheduled it. The bar is a request on the thread pool.")
	c.add("</svg>")
	return c.Bytes()
}

func (t *timeline) drawPhases(c *canvas) {
	shaded := false
	for row, cb := range t.callbacks {
		first := row == 0 || cb.phase != t.callbacks[row-1].phase
		if shaded = shaded != first; shaded {
			c.add(`<rect y="%d" width="100%%" height="%d" fill="#f3f5f7" shape-rendering="crispEdges"/>`, top+row*rowHeight, rowHeight)
		}
		if first {
			c.text(10, rowY(row), `font-weight="bold" fill="#24292f"`, cb.phase)
		}
	}
}

func (t *timeline) drawArrows(c *canvas) {
	for _, arrow := range t.arrows {
		x1, _ := laneOf(t.callbacks[arrow[0]].queue)
		x2, _ := laneOf(t.callbacks[arrow[1]].queue)
		y1, y2 := rowY(arrow[0]), rowY(arrow[1])
		// An arrow arrives from the side. Within one lane it bows out, past the dots between.
		bend, gap := x1, -dotRadius-2
		switch {
		case x1 == x2:
			bend -= min(20+6*(arrow[1]-arrow[0]), laneWidth)
		case x1 > x2:
			gap = -gap
		default:
			bend += laneWidth / 3
		}
		c.add(`<path d="M%d %dC%d %d %d %d %d %d" fill="none" stroke="#6e7781" marker-end="url(#head)"/>`,
			x1, y1, bend, y1+(y2-y1)/3, bend, y2, x2+gap, y2)
	}
}

func (t *timeline) drawCallbacks(c *canvas) {
	textLeft := lanesLeft + len(lanes)*laneWidth + 10
	for row, cb := range t.callbacks {
		x, color := laneOf(cb.queue)
		y := rowY(row)
		c.text(lanesLeft-14, y, `text-anchor="end" fill="#57606a" font-size="11"`, fmt.Sprintf("%.2f", cb.micros/1000))
		c.add(`<circle cx="%d" cy="%d" r="%d" fill="%s"/>`, x, y, dotRadius, color)
		if len(cb.said) > 0 {
			c.text(textLeft, y, `fill="#24292f"`, strings.Join(cb.said, "; "))
		} else {
			c.text(textLeft, y, `fill="#6e7781" font-style="italic"`, "the library's own "+cb.event+" callback")
		}
	}
}
