// Package page writes GC logs as one HTML page that works offline.
//
// A page stays under 2 MB however long its logs are: they share a fixed number
// of buckets, and a bucket keeps its longest pause and each space's extremes.
package page

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"strings"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/gclog/parse"
	"github.com/serialgc/serialgc/internal/report"
)

const (
	// maxLogs is the most logs that one page compares.
	maxLogs = 12

	// The chart library takes 1.1 MB, and a bucket up to 350 bytes. One log
	// gets about as many buckets as its charts have pixels.
	bucketsPerPage = 1500
	bucketsPerLog  = 1000
)

var (
	//go:embed third_party/echarts/echarts.min.js
	library string
	//go:embed page.js
	script string
	//go:embed page.css
	style string
	//go:embed page.html
	markup string
)

// A Page holds logs that were read, ready to be written.
type Page struct {
	Summaries []*report.Summary // one for each log
	recorders []*recorder
}

// Read reads each log to its end. There must be at least one.
func Read(logs []*parse.Log) (*Page, error) {
	if len(logs) > maxLogs {
		return nil, fmt.Errorf("a report compares at most %d logs, and these files hold %d; name fewer", maxLogs, len(logs))
	}
	p := new(Page)
	for _, log := range logs {
		r := newRecorder(bucketsFor(len(logs)))
		var h history // large, so only one is kept at a time
		summary, err := report.Analyze(log, func(e *gclog.Event) {
			r.add(e)
			h.add(e)
		})
		if err != nil {
			return nil, err
		}
		r.forecast = h.forecastPanel(log.Name())
		p.Summaries = append(p.Summaries, summary)
		p.recorders = append(p.recorders, r)
	}
	return p, nil
}

func bucketsFor(logs int) int { return min(bucketsPerLog, bucketsPerPage/logs) }

// A figureRow is one figure, with its value in each log.
type figureRow struct {
	Name   string
	Values []string
}

// Write writes the page as HTML.
func (p *Page) Write(w io.Writer) error {
	// A browser hashes the script after it has turned CRLF, as Git may check it out, into LF.
	code := strings.ReplaceAll(library+"\n"+script, "\r\n", "\n")
	hash := sha256.Sum256([]byte(code))
	layout := template.New("page").Funcs(template.FuncMap{"splitAtFlags": splitAtFlags})
	return template.Must(layout.Parse(markup)).Execute(w, struct {
		Logs       []*report.Summary
		Several    bool
		Figures    []figureRow
		Sections   []section
		Style      template.CSS
		Script     template.JS
		ScriptHash string
	}{
		p.Summaries, len(p.Summaries) > 1, p.figures(), p.sections(),
		template.CSS(style), template.JS(code), base64.StdEncoding.EncodeToString(hash[:]),
	})
}

// A span is prose and the flag that follows it, which a line must not break at its hyphen.
type span struct{ Prose, Flag string }

var flagPattern = regexp.MustCompile(`\B-[XD]\S*[\w*]`)

func splitAtFlags(text string) (spans []span) {
	done := 0
	for _, match := range flagPattern.FindAllStringIndex(text, -1) {
		spans = append(spans, span{text[done:match[0]], text[match[0]:match[1]]})
		done = match[1]
	}
	return append(spans, span{Prose: text[done:]})
}

func (p *Page) figures() (table []figureRow) {
	for _, summary := range p.Summaries {
		for i, figure := range summary.Figures() {
			if i == len(table) {
				table = append(table, figureRow{Name: figure.Name})
			}
			table[i].Values = append(table[i].Values, figure.Value)
		}
	}
	return table
}

func (p *Page) sections() (all []section) {
	for _, row := range rows {
		s := section{Title: row.title, Help: row.help}
		for i, r := range p.recorders {
			drawn := panel{Lack: "The log has no collection."}
			if r.byNumber.collections > 0 {
				drawn = row.draw(r)
			}
			drawn.Log = p.Summaries[i].Name
			s.Panels = append(s.Panels, drawn)
		}
		all = append(all, s)
	}
	return all
}
