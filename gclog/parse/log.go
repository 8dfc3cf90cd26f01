// Package parse reads GC logs into [gclog.Event] values: those of this module,
// and those of HotSpot's Serial collector from JDK 1.4 on, legacy or unified.
//
// It streams, in memory that depends on neither the size of the log nor the
// length of its lines. What a log does not tell is marked in
// [gclog.Event.Missing], and GC lines that cannot be read are counted in [Info].
//
// # Reading a log
//
// [Open] takes file names, and joins the files of a rotated set. [NewLog] takes a
// reader. Either way, call [Log.Next] until it returns [io.EOF]:
//
//	log := parse.NewLog("gc.log", file)
//	for {
//		e, err := log.Next()
//		if errors.Is(err, io.EOF) {
//			return nil
//		} else if err != nil {
//			return err // such as parse.ErrOtherCollector
//		}
//		fmt.Println(e.Kind, e.Pause)
//	}
//
// To follow a file that is still growing, have the reader return [ErrIdle].
package parse

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"

	"github.com/serialgc/serialgc/gclog"
)

var (
	// ErrNoLog means that the input ended without a line of a GC log.
	ErrNoLog = errors.New("no GC log found")
	// ErrOtherCollector means that the log is not from the Serial collector.
	ErrOtherCollector = errors.New("the log is from another collector")
	// ErrIdle is for the reader of a growing file to return when it has nothing
	// new. [Log.Next] then delivers a pause that is complete, or else returns
	// ErrIdle and may be called again. A half-written line is kept.
	ErrIdle = errors.New("nothing new in the log")
)

// Info describes the part of a log that has been read.
type Info struct {
	Collector     string   // "Serial", "not named in the log", or the one that was refused
	NotUnderstood int      // GC lines that could not be read
	Samples       []string // the first few of them, with their line numbers
	CutOff        int      // records that lack their end or their beginning, and gave no event
}

// A Log is a stream of events. Only [Log.Progress] is safe for concurrent use.
type Log struct {
	name   string
	paths  []string // the files still to be opened, oldest first
	file   *os.File // the one being read, if the Log opened it
	lines  lineReader
	parser parser
	err    error // what Next returns once the parser's events are used up

	read atomic.Int64
	size int64 // of all its files, or unknownSize
}

const unknownSize = -1

// NewLog reads a log from r, which may be compressed with gzip or in UTF-16.
// The name is for messages. The Log does not close r.
func NewLog(name string, r io.Reader) *Log {
	l := newLog(name)
	l.size = unknownSize
	l.lines.reset(countingReader{r, &l.read})
	return l
}

func newLog(name string) *Log {
	return &Log{name: name, parser: parser{info: Info{Collector: unnamed}, names: map[string]string{}}}
}

// Name returns the name of the file, or the name that a rotated set shares.
func (l *Log) Name() string { return l.name }

// Info describes what has been read so far.
func (l *Log) Info() Info {
	info := l.parser.info
	info.Samples = slices.Clone(info.Samples)
	return info
}

// Progress returns the bytes read so far, before any decompression, and the size
// of all the log's files when [Open] found them. The size is negative for a pipe
// or a reader, and a file that grows is read past it.
func (l *Log) Progress() (read, size int64) { return l.read.Load(), l.size }

type countingReader struct {
	source io.Reader
	count  *atomic.Int64
}

func (r countingReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	r.count.Add(int64(n))
	return n, err
}

// Next returns the next event, which is valid until the following call, or
// [io.EOF] at the end. Every run of a JVM begins with an Init event, which is
// made up if the log has no header. Every error but [ErrIdle] is final.
func (l *Log) Next() (*gclog.Event, error) {
	for {
		if e := l.parser.pop(); e != nil {
			return e, nil
		}
		if l.err != nil {
			return nil, l.err
		}
		switch err := l.advance(); {
		case err == nil:
		case errors.Is(err, ErrIdle):
			if l.parser.idle(); len(l.parser.queue) == 0 {
				return nil, ErrIdle
			}
		case errors.Is(err, io.EOF):
			l.err = io.EOF
		default:
			l.err = fmt.Errorf("%s: %w", l.name, err)
		}
	}
}

// advance gives the parser one line, or moves on to the next file.
func (l *Log) advance() error {
	p := &l.parser
	text, err := l.lines.next()
	switch {
	case err == nil:
		p.read(line{text, l.lines.count, l.lines.unfinished})
		if p.refused {
			return fmt.Errorf("%w, %s; only Serial's can be read, which -XX:+UseSerialGC selects", ErrOtherCollector, p.info.Collector)
		}
		return nil
	case !errors.Is(err, io.EOF):
		return err
	case len(l.paths) > 0:
		return l.openNext()
	}
	if p.endRun(); p.runs == 0 && p.info.CutOff == 0 {
		return p.noLog()
	}
	return io.EOF
}

func (l *Log) openNext() (err error) {
	if err := l.closeFile(); err != nil {
		return err
	}
	if l.file, err = os.Open(l.paths[0]); err != nil {
		return err
	}
	if l.paths[0] != l.name || l.parser.file != "" {
		l.parser.file = l.paths[0]
	}
	l.paths = l.paths[1:]
	l.lines.reset(countingReader{l.file, &l.read})
	return nil
}

func (l *Log) closeFile() error {
	file := l.file
	if l.file = nil; file == nil {
		return nil
	}
	return file.Close()
}

// Close closes the file that the Log has open, if any, and ends the stream.
func (l *Log) Close() error {
	if l.err == nil {
		l.err = fmt.Errorf("%s: %w", l.name, os.ErrClosed)
	}
	return l.closeFile()
}
