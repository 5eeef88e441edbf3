package terminal

import (
	"slices"
	"strings"
)

const (
	gap = 2
	// widestLabel and widestCell are where text wraps if the table is too wide.
	widestLabel = 28
	widestCell  = 22
	narrowCell  = 15
)

// Table writes rows whose first is the header and whose first column holds
// labels. Columns that do not fit go below, with the labels again.
func (p *Printer) Table(rows [][]string) {
	widths := naturalWidths(rows)
	for _, limit := range []int{2 * widestCell, widestCell, narrowCell} {
		if span(widths) <= Width {
			break
		}
		widths[0] = min(widths[0], max(limit, widestLabel))
		for i := 1; i < len(widths); i++ {
			widths[i] = min(widths[i], limit)
		}
	}
	for first := 1; first < len(widths); {
		end := first + 1
		for end < len(widths) && span(slices.Concat(widths[:1], widths[first:end+1])) <= Width {
			end++
		}
		if first > 1 {
			p.Line("")
		}
		p.block(rows, widths, first, end)
		first = end
	}
}

func naturalWidths(rows [][]string) []int {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			for _, line := range Wrap(cell, Width) {
				widths[i] = max(widths[i], Columns(line))
			}
		}
	}
	return widths
}

func span(widths []int) (total int) {
	for _, width := range widths {
		total += width + gap
	}
	return total - gap
}

func (p *Printer) block(rows [][]string, widths []int, first, end int) {
	widths = slices.Concat(widths[:1], widths[first:end])
	for i, row := range rows {
		p.row(slices.Concat(row[:1], row[first:end]), widths)
		if i == 0 {
			p.Line("%s", strings.Repeat("─", span(widths)))
		}
	}
}

func (p *Printer) row(cells []string, widths []int) {
	wrapped, height := make([][]string, len(cells)), 1
	for i, cell := range cells {
		wrapped[i] = Wrap(cell, widths[i])
		height = max(height, len(wrapped[i]))
	}
	for level := range height {
		var line strings.Builder
		for i, lines := range wrapped {
			text := ""
			if level < len(lines) {
				text = lines[level]
			}
			line.WriteString(text + strings.Repeat(" ", max(0, widths[i]+gap-Columns(text))))
		}
		p.Line("%s", line.String())
	}
}
