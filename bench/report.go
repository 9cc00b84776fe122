package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
)

const docPath = "docs/performance.md"

func describeSystem() string {
	cpu := "an unnamed processor"
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	for line := range strings.Lines(string(info)) {
		if name, ok := strings.CutPrefix(line, "model name"); ok {
			cpu = strings.Trim(name, ": \t\n")
		}
	}
	return fmt.Sprintf("Measured on %d cores of %s, %s/%s, with %s.\n", runtime.NumCPU(), cpu, runtime.GOOS, runtime.GOARCH, runtime.Version())
}

// formatTable formats the results of g in Markdown, omitting empty columns.
func formatTable(g group, results []result) string {
	if g.cell != nil {
		return formatGrid(g, results)
	}
	rows := [][]string{{"Input", g.subject.label, g.baseline.label, "Ratio", "Target", g.peer.label}}
	for i, res := range results {
		rows = append(rows, formatCells(g, g.rows[i], res))
	}
	for column := len(rows[0]) - 1; column > 0; column-- {
		if !slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != "" }) {
			for i := range rows {
				rows[i] = slices.Delete(rows[i], column, column+1)
			}
		}
	}
	return formatMarkdown(rows)
}

// formatGrid formats one line per label and one column per row.column, in order of first use.
func formatGrid(g group, results []result) string {
	lines := [][]string{{"Input"}}
	for i, r := range g.rows {
		if !slices.Contains(lines[0], r.column) {
			lines[0] = append(lines[0], r.column)
		}
		at := slices.IndexFunc(lines, func(line []string) bool { return line[0] == r.label })
		if at < 0 {
			at, lines = len(lines), append(lines, []string{r.label})
		}
		lines[at] = append(lines[at], g.cell(r, results[i]))
	}
	return formatMarkdown(lines)
}

func formatRatioCell(r row, res result) string {
	ratio := res.subject / res.baseline
	return formatFigure(ratio, "x") + formatMiss(ratio, r.target)
}

func formatMiss(score, target float64) string {
	if target > 0 && score > target {
		return ", **missed**"
	}
	return ""
}

func formatMarkdown(rows [][]string) string {
	var out strings.Builder
	for i, row := range rows {
		fmt.Fprintf(&out, "| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			fmt.Fprintf(&out, "|---|%s\n", strings.Repeat("--:|", len(row)-1))
		}
	}
	return out.String()
}

func formatCells(g group, row row, res result) []string {
	unit, scoreUnit, score, ratio := " MiB", " MiB", res.subject, ""
	if g.metric != peakMemory {
		unit, scoreUnit, score = " ms", "x", res.subject/res.baseline
		ratio = formatFigure(score, scoreUnit)
	}
	target := ""
	if row.target > 0 {
		target = fmt.Sprint(row.target, scoreUnit) + formatMiss(score, row.target)
	}
	return []string{row.label, formatFigure(res.subject, unit), formatFigure(res.baseline, unit), ratio, target, formatFigure(res.peer, unit)}
}

// formatFigure formats value with about three significant digits.
func formatFigure(value float64, unit string) string {
	switch {
	case value == 0:
		return ""
	case value < 10:
		return fmt.Sprintf("%.2f%s", value, unit)
	case value < 100:
		return fmt.Sprintf("%.1f%s", value, unit)
	}
	return fmt.Sprintf("%.0f%s", value, unit)
}

// replaceSection puts text between a document's markers for that name.
func replaceSection(doc, name, text string) (string, error) {
	begin, end := "<!-- bench:"+name+" -->\n", "<!-- /bench:"+name+" -->"
	before, rest, _ := strings.Cut(doc, begin)
	_, after, ok := strings.Cut(rest, end)
	if !ok {
		return "", fmt.Errorf("%s lacks the lines %s and %s", docPath, strings.TrimSpace(begin), end)
	}
	return before + begin + text + "\n" + end + after, nil
}
