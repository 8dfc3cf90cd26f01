package parse

import (
	"bufio"
	"compress/gzip"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// sniff puts decoders before the source until it gives plain text.
func (r *lineReader) sniff() error {
	for !r.sniffed {
		in := bufio.NewReader(r.source)
		r.source = in
		head, err := in.Peek(2)
		if err != nil {
			return err
		}
		switch mark := string(head); {
		case mark == "\x1f\x8b" && !r.unzipped:
			zipped, err := gzip.NewReader(in)
			if err != nil {
				return err
			}
			r.source, r.unzipped = zipped, true
			continue
		case mark == "\xff\xfe", head[0] != 0 && head[1] == 0:
			r.source = utf16Reader{in, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder()}.buffered()
		case mark == "\xfe\xff", head[0] == 0 && head[1] != 0:
			r.source = utf16Reader{in, unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder()}.buffered()
		}
		r.sniffed = true
	}
	return nil
}

// A utf16Reader stands in for a transform.Reader, which cannot go on after [ErrIdle].
type utf16Reader struct {
	in      *bufio.Reader
	decoder transform.Transformer
}

// buffered ensures that Read always has room for a character.
func (r utf16Reader) buffered() io.Reader { return bufio.NewReader(r) }

func (r utf16Reader) Read(p []byte) (int, error) {
	for need := 2; ; {
		src, err := r.in.Peek(max(need, r.in.Buffered()))
		// It fails only for want of input or of room, and the next round gives both.
		n, used, _ := r.decoder.Transform(p, src, false)
		_, _ = r.in.Discard(used) // they are buffered
		if n > 0 || err != nil {
			return n, err
		}
		need = len(src) - used + 1
	}
}
