package main

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
)

const (
	statusDelay    = 500 * time.Millisecond // quick work shows nothing
	statusInterval = 100 * time.Millisecond
	standardWidth  = 80
)

// A statusLine tells how long work is going, on the last row of a terminal. It uses
// no escape sequences, so it leaves nothing to restore if the process is killed.
type statusLine struct {
	mu       sync.Mutex
	terminal io.Writer // nil if there is none, and once the line is closed
	drawn    int       // the columns in use
	midLine  bool      // other output has begun a line and not ended it
}

// newStatusLine returns a line on stderr, which shows only if that is a terminal.
func newStatusLine(stderr io.Writer) *statusLine {
	if screenOf(stderr) == nil {
		return &statusLine{}
	}
	return &statusLine{terminal: stderr}
}

// follow shows the time taken and what describe says, until the line is closed.
func (s *statusLine) follow(describe func() string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.terminal == nil {
		return
	}
	start := time.Now()
	go func() {
		time.Sleep(statusDelay)
		for s.draw(fmt.Sprintf("[%v] %s", time.Since(start).Round(time.Second), describe())) {
			time.Sleep(statusInterval)
		}
	}()
}

func (s *statusLine) draw(text string) (open bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.terminal == nil || s.midLine {
		return s.terminal != nil
	}
	width, _, err := term.GetSize(fileOf(s.terminal).Fd())
	if err != nil || width == 0 {
		width = standardWidth
	}
	text = ansi.Truncate(text, width-1, "") // a row that wraps cannot be erased
	columns := ansi.StringWidth(text)
	fmt.Fprint(s.terminal, "\r", text, strings.Repeat(" ", max(s.drawn-columns, 0)), "\r")
	s.drawn = columns
	return true
}

func (s *statusLine) erase() {
	if s.drawn > 0 {
		fmt.Fprint(s.terminal, "\r", strings.Repeat(" ", s.drawn), "\r")
		s.drawn = 0
	}
}

func (s *statusLine) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.erase()
	s.terminal = nil
}

// above returns a writer to w whose text does not run into the line.
func (s *statusLine) above(w io.Writer) io.Writer {
	if !isTerminal(w) {
		return w
	}
	return aboveStatus{s, w}
}

type aboveStatus struct {
	line   *statusLine
	target io.Writer
}

func (a aboveStatus) Write(p []byte) (int, error) {
	a.line.mu.Lock()
	defer a.line.mu.Unlock()
	a.line.erase()
	if len(p) > 0 {
		a.line.midLine = !bytes.HasSuffix(p, []byte("\n"))
	}
	return a.target.Write(p)
}
