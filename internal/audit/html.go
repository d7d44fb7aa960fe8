package audit

import (
	_ "embed"
	"html/template"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/internal/display"
)

//go:embed page.html
var pageTemplate string

//go:embed page.css
var pageStyle string

// The page stays small however many logs there are. JSON has everything.
const (
	pageCharts = 10
	pageRows   = 25
)

type page struct {
	*Report
	Style     template.CSS
	Charts    []chart
	TopLogs   []*LogTotals
	TopMisses []Miss
	TopReads  []*LargeRead
}

// WriteHTML writes a page that needs no other file, no network and no script.
func (r *Report) WriteHTML(w io.Writer) error {
	p := page{
		Report: r, Style: template.CSS(pageStyle), TopLogs: r.costliestLogs(pageRows),
		TopMisses: costliestMisses(r.Misses, pageRows), TopReads: r.LargeReads[:min(len(r.LargeReads), pageRows)],
	}
	for _, log := range r.costliestLogs(pageCharts) {
		p.Charts = append(p.Charts, newChart(log))
	}
	t, err := template.New("page").Funcs(template.FuncMap{
		"number": number, "count": display.Count, "short": shortName, "base": path.Base, "place": r.place,
		"share":  func(part, whole int) float64 { return round(100 * ratio(part, whole)) },
		"ofCost": func(part, whole Cost) float64 { return round(100 * part.weight() / max(whole.weight(), 1e-12)) },
		// Advice quotes commands in backticks, so every second piece is code.
		"pieces": func(s string) []string { return strings.Split(s, "`") },
		"odd":    func(i int) bool { return i%2 == 1 },
		"has":    slices.Contains[[]string],
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}
