package main

import (
	"fmt"
	"strings"
)

// chart draws a scenario's times as SVG: a cluster of bars for each step, on one scale.
func (r results) chart(c scenario, title string) string {
	const width, left, longest, barHeight, gap = 760, 200, 420, 20, 14
	tools := append([]tool{{name: ddrun, title: ddrun}}, allPeers...)
	var slowest float64
	for m := range r {
		if m.scenario == c.name {
			slowest = max(slowest, r.figure(m))
		}
	}
	var body strings.Builder
	y := 52
	for _, s := range r.measured(c) {
		m := measure{c.name, s.name, ddrun}
		fmt.Fprintf(&body, `<text x="16" y="%d" font-weight="bold">%s</text>`+"\n", y+13, s.name)
		for _, t := range tools {
			figure := r.figure(m.of(t.name))
			if figure == 0 {
				continue
			}
			colour, label, length := "#0969da", seconds(figure), longest*figure/slowest
			if t.name != ddrun {
				colour, label = "#afb8c1", fmt.Sprintf("%s (%.1fx)", label, figure/r.figure(m))
			}
			fmt.Fprintf(&body, `<text x="%d" y="%d" text-anchor="end">%s</text>`, left-8, y+13, t.title)
			fmt.Fprintf(&body, `<rect x="%d" y="%d" width="%.1f" height="%d" fill="%s"/>`, left, y, length, barHeight-3, colour)
			fmt.Fprintf(&body, `<text x="%.1f" y="%d">%s</text>`+"\n", left+length+6, y+13, label)
			y += barHeight
		}
		y += gap
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#1f2328">
<title>%s</title>
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="16" y="30" font-size="15" font-weight="bold">%[3]s</text>
%s</svg>
`, width, y, title, &body)
}
