package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"github.com/serialgc/serialgc"
)

// A Port has its bytes in the heap, so a string port counts against the limit. Text
// is UTF-8. A port on a file or the console also has a handle to a stream,
// until its file is closed.
type Port struct {
	serialgc.Type[Port]
	Mode       serialgc.Field[Port, portMode]
	Buffer     serialgc.RefField[Port, serialgc.Array[byte]]
	Start, End serialgc.Field[Port, int] // the bytes yet to be read, or those written
	Newlines   serialgc.Field[Port, int] // how many have been read
	Stream     serialgc.RefField[Port, serialgc.Handle[*stream]]
}

type streamRef = serialgc.Ref[serialgc.Handle[*stream]]

var (
	ports   = serialgc.Define[Port]()
	streams = serialgc.DefineHandle[*stream]()
)

type portMode uint8

const (
	portInput portMode = 1 << iota
	portOutput
	portText
	portBinary
	portOpen
	portExternal // on a file or the console
	portFoldCase // after #!fold-case
	portAtStart  // a byte order mark may come next
)

// A stream is the Go side of a port. Its methods can wait, so they are called in Blocking.
type stream struct {
	in    io.Reader // nil after the end
	out   *bufio.Writer
	eager bool     // flush every write
	file  *os.File // nil for the console, and once closed
}

func outputStream(w io.Writer) *stream {
	file, ok := w.(*os.File)
	return &stream{out: bufio.NewWriter(w), eager: ok && isTerminal(file)}
}

func (s *stream) flush() error {
	if s.out == nil {
		return nil
	}
	return s.out.Flush()
}

func (s *stream) close() error {
	err := s.flush()
	if s.file != nil {
		err = errors.Join(err, s.file.Close())
		s.file, s.out = nil, nil
	}
	return err
}

const streamBufferSize = 4096

// newPort returns an open port whose buffer starts with content. It may collect.
func (vm *machine) newPort(mode portMode, content []byte) serialgc.Ref[Port] {
	m := vm.m
	buffer := serialgc.Keep(m, bytevectors.New(m, len(content)))
	bytevectors.Write(m, buffer.Get(m), 0, content)
	p := ports.New(m)
	ports.Buffer.Set(m, p, buffer.Pop(m))
	ports.Mode.Set(m, p, mode|portOpen)
	ports.End.Set(m, p, len(content))
	return p
}

// streamPort may collect.
func (vm *machine) streamPort(mode portMode, s *stream) value {
	p := serialgc.Keep(vm.m, ports.New(vm.m))
	vm.attach(p, mode, s)
	return p.Pop(vm.m).Value()
}

// attach opens a blank port on a stream. It may collect. If the program drops a file's
// port, a cleaner closes the file.
func (vm *machine) attach(p serialgc.Root[Port], mode portMode, s *stream) {
	m, room := vm.m, 0
	if s.in != nil {
		mode, room = mode|portAtStart, streamBufferSize
	}
	ports.Stream.SetIn(m, p, streams.New(m, s))
	if s.file != nil {
		vm.files.Store(s, nil)
		serialgc.AddCleaner(m, ports.Stream.Get(m, p.Get(m)), func(m *serialgc.Mutator) (err error) {
			m.Blocking(func() { err = vm.closeStream(s) })
			return err
		})
	}
	ports.Buffer.SetIn(m, p, bytevectors.New(m, room))
	ports.Mode.Set(m, p.Get(m), mode|portOpen|portExternal)
}

func (vm *machine) closeStream(s *stream) error {
	vm.files.Delete(s)
	return s.close()
}

// A port names the stack slot that holds a Port, so it stays good across collections.
// Reading, writing and flushing may all collect.
type port struct {
	*machine
	slot int
}

func (p port) ref() serialgc.Ref[Port] { return ports.Cast(p.m, p.stack.Get(p.slot).Ref()) }

func (p port) is(mode portMode) bool { return ports.Mode.Get(p.m, p.ref())&mode == mode }

func (p port) set(mode portMode, on bool) {
	modes := ports.Mode.Get(p.m, p.ref()) &^ mode
	if on {
		modes |= mode
	}
	ports.Mode.Set(p.m, p.ref(), modes)
}

func (p port) line() int { return 1 + ports.Newlines.Get(p.m, p.ref()) }

// wait calls f with the port's stream, and says whether there is one.
func (p port) wait(f func(*stream) error) bool {
	handle := ports.Stream.Get(p.m, p.ref())
	if handle.IsNil() {
		return false
	}
	s := streams.Get(p.m, handle)
	var err error
	p.m.Blocking(func() { err = f(s) })
	if err != nil {
		p.failAs(fileError, err.Error())
	}
	return true
}

// close lets go of a file's handle, even if it fails, so that an image can hold the port.
func (p port) close() {
	p.set(portOpen, false)
	handle := ports.Stream.Get(p.m, p.ref())
	if handle.IsNil() {
		return
	}
	s := streams.Get(p.m, handle)
	isFile := s.file != nil
	var err error
	p.m.Blocking(func() { err = p.closeStream(s) })
	if isFile {
		ports.Stream.Set(p.m, p.ref(), streamRef{})
	}
	if err != nil {
		p.failAs(fileError, err.Error())
	}
}

// buffered copies the bytes that are next in the buffer to dst, and returns those it found.
func (p port) buffered(dst []byte) []byte {
	m, r := p.m, p.ref()
	start := ports.Start.Get(m, r)
	dst = dst[:min(len(dst), ports.End.Get(m, r)-start)]
	bytevectors.Read(m, ports.Buffer.Get(m, r), start, dst)
	return dst
}

func (p port) skip(n int) { ports.Start.Set(p.m, p.ref(), ports.Start.Get(p.m, p.ref())+n) }

// refill adds to a buffer that holds less than a character, and says whether it could.
func (p port) refill() bool {
	if ports.Stream.Get(p.m, p.ref()).IsNil() {
		return false
	}
	chunk := make([]byte, streamBufferSize)
	kept, n := len(p.buffered(chunk)), 0
	p.wait(func(s *stream) (err error) {
		if s.in == nil {
			return nil
		}
		_ = p.stdout.flush() // to show a prompt; the next write reports a failure
		if n, err = io.ReadAtLeast(s.in, chunk[kept:], 1); err != nil {
			s.in = nil
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		return err
	})
	m, r := p.m, p.ref()
	bytevectors.Write(m, ports.Buffer.Get(m, r), 0, chunk[:kept+n])
	ports.Start.Set(m, r, 0)
	ports.End.Set(m, r, kept+n)
	return n > 0
}

const endOfInput = -1

func (p port) peekByte() int {
	var next [1]byte
	for len(p.buffered(next[:])) == 0 {
		if !p.refill() {
			return endOfInput
		}
	}
	return int(next[0])
}

func (p port) peek() rune {
	var room [utf8.UTFMax]byte
	next := p.buffered(room[:])
	for !utf8.FullRune(next) && p.refill() {
		next = p.buffered(room[:])
	}
	r, size := utf8.DecodeRune(next)
	if size == 0 {
		return endOfInput
	}
	if r == utf8.RuneError && size == 1 || r == 0 && p.is(portAtStart) {
		p.skip(1)
		p.failAs(readError, fmt.Sprintf("line %d: the text is not UTF-8; save it in that encoding", p.line()))
	}
	if p.is(portAtStart) {
		p.set(portAtStart, false)
		if r == '\uFEFF' {
			p.skip(size)
			return p.peek()
		}
	}
	return r
}

func (p port) next() rune {
	r := p.peek()
	if r != endOfInput {
		p.skip(utf8.RuneLen(r))
	}
	if r == '\n' {
		ports.Newlines.Set(p.m, p.ref(), p.line())
	}
	return r
}

// nextInLine is next, but gives \n for a line ending of any kind.
func (p port) nextInLine() rune {
	r := p.next()
	if r != '\r' {
		return r
	}
	if p.peekByte() == '\n' {
		return p.next()
	}
	ports.Newlines.Set(p.m, p.ref(), p.line())
	return '\n'
}

// skipLine goes to the end of the line, whatever bytes are on it.
func (p port) skipLine() {
	for b := p.peekByte(); b != endOfInput && b != '\n' && b != '\r'; b = p.peekByte() {
		p.skip(1)
	}
}

func (p port) write(data []byte) {
	if p.wait(func(s *stream) error {
		if _, err := s.out.Write(data); err != nil || !s.eager {
			return err
		}
		return s.flush()
	}) {
		return
	}
	m := p.m
	end := ports.End.Get(m, p.ref())
	if end+len(data) > bytevectors.Len(m, ports.Buffer.Get(m, p.ref())) {
		larger := bytevectors.New(m, 2*end+len(data))
		bytevectors.Copy(m, larger, 0, ports.Buffer.Get(m, p.ref()), 0, end)
		ports.Buffer.Set(m, p.ref(), larger)
	}
	bytevectors.Write(m, ports.Buffer.Get(m, p.ref()), end, data)
	ports.End.Set(m, p.ref(), end+len(data))
}

// A token gathers text from a port in Go's heap, and so has a limit of its own.
type token []byte

func (p port) extend(t token, r rune) token {
	if len(t) >= maxText {
		p.failAs(readError, fmt.Sprintf("line %d: a line, string or name is longer than %d MB", p.line(), maxText>>20))
	}
	return utf8.AppendRune(t, r)
}
