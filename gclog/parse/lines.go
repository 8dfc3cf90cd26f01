package parse

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

// maxLine is the longest line that is read whole. Of a longer one at least the
// last half of this is kept, since a GC record that shares a line ends it.
const maxLine = 64 << 10

// A lineReader splits text at LF, CRLF or CR. Unlike a bufio.Scanner, it can
// go on after [ErrIdle], and after a long line. Its zero value is at its end.
type lineReader struct {
	source   io.Reader // nil once it has ended
	sniffed  bool      // source gives plain text
	unzipped bool
	buf      []byte
	unread   []byte // within buf
	afterCR  bool

	count      int  // the number of the latest line
	unfinished bool // the input ended within it
}

func (r *lineReader) reset(source io.Reader) {
	if r.buf == nil {
		r.buf = make([]byte, maxLine)
	}
	*r = lineReader{source: source, buf: r.buf}
}

// next returns a line without its ending, valid until the next call.
func (r *lineReader) next() ([]byte, error) {
	for {
		if r.afterCR && len(r.unread) > 0 {
			r.unread, r.afterCR = bytes.TrimPrefix(r.unread, []byte("\n")), false
		}
		text := r.unread
		if i := bytes.IndexByte(text, '\n'); i >= 0 {
			text = text[:i]
		}
		if i := bytes.IndexByte(text, '\r'); i >= 0 {
			text, r.afterCR = text[:i], true
		}
		switch {
		case len(text) < len(r.unread):
			r.unread = r.unread[len(text)+1:]
		case r.source != nil:
			if err := r.fill(); err != nil {
				return nil, err
			}
			continue
		case len(text) == 0:
			return nil, io.EOF
		default:
			r.unread, r.unfinished = nil, true
		}
		r.count++
		return unwrap(text), nil
	}
}

func (r *lineReader) fill() error {
	if len(r.unread) == maxLine {
		r.unread = r.unread[maxLine/2:]
	}
	kept, n := copy(r.buf, r.unread), 0
	err := r.sniff()
	if err == nil {
		n, err = io.ReadAtLeast(r.source, r.buf[kept:], 1)
	}
	r.unread = r.buf[:kept+n]
	// An archive that was cut short is read as far as it goes, like plain text.
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		r.source = nil
		return nil
	}
	return err
}

// unwrap takes the text out of a line of Docker's or the journal's JSON.
func unwrap(text []byte) []byte {
	if !hasPrefix(text, `{"`) {
		return text
	}
	var entry struct{ Log, Message string }
	if json.Unmarshal(text, &entry) != nil {
		return text
	}
	return bytes.TrimRight([]byte(entry.Log+entry.Message), "\r\n")
}
