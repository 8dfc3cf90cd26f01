package main

import (
	"errors"
	"os"
	"syscall"
	"unicode/utf8"
)

var portDescriptions = map[portMode]string{
	0: "a port", portInput: "an input port", portOutput: "an output port",
	portInput | portText: "a textual input port", portOutput | portText: "a textual output port",
	portInput | portBinary: "a binary input port", portOutput | portBinary: "a binary output port",
}

// anyPort returns argument i, or without one the current port of the mode's direction.
func (c call) anyPort(i int, mode portMode) port {
	p := port{c.machine, c.first + i}
	if !c.has(i) && mode&portInput != 0 {
		p.slot = regInput
	} else if !c.has(i) {
		p.slot = regOutput
	}
	if v := c.stack.Get(p.slot); !ports.Is(c.m, v.Ref()) || !p.is(mode) {
		c.expect(false, portDescriptions[mode], v)
	}
	return p
}

// port is anyPort for a port that must be open.
func (c call) port(i int, mode portMode) port {
	p := c.anyPort(i, mode)
	if !p.is(portOpen) {
		c.refuse("the port is closed")
	}
	return p
}

func charOrEOF(r rune) value {
	if r == endOfInput {
		return eof
	}
	return char(r)
}

func portPrimitives() []primitive {
	const textIn, textOut = portInput | portText, portOutput | portText
	const binaryIn, binaryOut = portInput | portBinary, portOutput | portBinary
	isPort := func(mode portMode) func(call) value {
		return func(c call) value { return boolean(ports.Is(c.m, c.arg(0).Ref()) && c.anyPort(0, 0).is(mode)) }
	}
	isOpen := func(mode portMode) func(call) value {
		return func(c call) value { return boolean(c.anyPort(0, 0).is(mode | portOpen)) }
	}
	closer := func(mode portMode) func(call) value {
		return func(c call) value {
			c.anyPort(0, mode).close()
			return unspecified
		}
	}
	written := func(c call, mode portMode) []byte {
		p := c.anyPort(0, mode)
		c.expect(!p.is(portExternal), "a port that gathers its output", c.arg(0))
		return p.buffered(make([]byte, ports.End.Get(c.m, p.ref())))
	}
	writer := func(mode portMode, encode func(c call, out []byte) []byte) func(call) value {
		return func(c call) value {
			p := c.port(1, mode)
			c.text = encode(c, c.text[:0])
			p.write(c.text)
			return unspecified
		}
	}
	printer := func(style style, labels labelling) func(call) value {
		return writer(textOut, func(c call, out []byte) []byte { return c.render(out, c.arg(0), style, labels) })
	}
	nextByte := func(advance int) func(call) value {
		return func(c call) value {
			p := c.port(0, binaryIn)
			b := p.peekByte()
			if b == endOfInput {
				return eof
			}
			p.skip(advance)
			return fixnum(b)
		}
	}
	return []primitive{
		{"port?", 1, 1, isPort(0)},
		{"input-port?", 1, 1, isPort(portInput)},
		{"output-port?", 1, 1, isPort(portOutput)},
		{"textual-port?", 1, 1, isPort(portText)},
		{"binary-port?", 1, 1, isPort(portBinary)},
		{"input-port-open?", 1, 1, isOpen(portInput)},
		{"output-port-open?", 1, 1, isOpen(portOutput)},
		{"close-port", 1, 1, closer(0)},
		{"close-input-port", 1, 1, closer(portInput)},
		{"close-output-port", 1, 1, closer(portOutput)},
		{"open-input-string", 1, 1, func(c call) value { return c.newPort(textIn, []byte(c.string())).Value() }},
		{"open-input-bytevector", 1, 1, func(c call) value { return c.newPort(binaryIn, c.bytes(1)).Value() }},
		{"open-output-string", 0, 0, func(c call) value { return c.newPort(textOut, nil).Value() }},
		{"open-output-bytevector", 0, 0, func(c call) value { return c.newPort(binaryOut, nil).Value() }},
		{"get-output-string", 1, 1, func(c call) value { return c.newText(string(written(c, textOut))) }},
		{"get-output-bytevector", 1, 1, func(c call) value { return bytevectors.From(c.m, written(c, binaryOut)).Value() }},
		{"open-input-file", 1, 1, openFile(textIn)},
		{"open-output-file", 1, 1, openFile(textOut)},
		{"open-binary-input-file", 1, 1, openFile(binaryIn)},
		{"open-binary-output-file", 1, 1, openFile(binaryOut)},
		{"file-exists?", 1, 1, func(c call) value {
			return boolean(c.onFile(func(name string) error { _, err := os.Stat(name); return err }) == nil)
		}},
		{"delete-file", 1, 1, func(c call) value { c.checkFile(c.onFile(os.Remove)); return unspecified }},

		{"eof-object", 0, 0, func(call) value { return eof }},
		{"eof-object?", 1, 1, test(func(v value) bool { return v.Is(constEOF) })},
		{"read", 0, 1, func(c call) value { datum, _ := c.port(0, textIn).read(); return datum }},
		{"read-char", 0, 1, func(c call) value { return charOrEOF(c.port(0, textIn).next()) }},
		{"peek-char", 0, 1, func(c call) value { return charOrEOF(c.port(0, textIn).peek()) }},
		{"read-line", 0, 1, readLine},
		{"read-u8", 0, 1, nextByte(1)},
		{"peek-u8", 0, 1, nextByte(0)},
		{"char-ready?", 0, 1, func(c call) value { c.port(0, textIn); return trueValue }},
		{"u8-ready?", 0, 1, func(c call) value { c.port(0, binaryIn); return trueValue }},

		{"display", 1, 2, printer(styleDisplay, labelCycles)},
		{"write", 1, 2, printer(styleWrite, labelCycles)},
		{"write-shared", 1, 2, printer(styleWrite, labelShared)},
		{"write-simple", 1, 2, printer(styleWrite, labelNothing)},
		{"write-char", 1, 2, writer(textOut, func(c call, out []byte) []byte { return utf8.AppendRune(out, c.rune(0)) })},
		{"write-string", 1, 4, writer(textOut, func(c call, out []byte) []byte { return append(out, c.substring(2)...) })},
		{"write-u8", 1, 2, writer(binaryOut, func(c call, out []byte) []byte { return append(out, c.toByte(c.arg(0))) })},
		{"write-bytevector", 1, 4, writer(binaryOut, func(c call, _ []byte) []byte { return c.bytes(2) })},
		{"newline", 0, 1, func(c call) value { c.port(0, textOut).write([]byte{'\n'}); return unspecified }},
		{"flush-output-port", 0, 1, func(c call) value { c.port(0, portOutput).wait((*stream).flush); return unspecified }},
	}
}

func readLine(c call) value {
	p := c.port(0, portInput|portText)
	if p.peek() == endOfInput {
		return eof
	}
	var line token
	for r := p.nextInLine(); r != '\n' && r != endOfInput; r = p.nextInLine() {
		line = p.extend(line, r)
	}
	return c.newText(string(line))
}

// onFile calls f, which can wait, with the file name in argument 0.
func (c call) onFile(f func(name string) error) (err error) {
	name := c.string()
	c.m.Blocking(func() { err = f(name) })
	return err
}

func (c call) checkFile(err error) {
	if err != nil {
		c.failAs(fileError, c.primitive.name+": "+err.Error())
	}
}

// openFile tries again if descriptors have run out, once the dropped ports have given theirs back.
func openFile(mode portMode) func(call) value {
	return func(c call) value {
		var s *stream
		open := func(name string) (err error) {
			s, err = openStream(name, mode)
			return err
		}
		err := c.onFile(open)
		if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) {
			c.scrub(c.first + c.n)
			c.m.CollectFull()
			c.m.AwaitCleaners()
			err = c.onFile(open)
		}
		c.checkFile(err)
		return c.streamPort(mode, s)
	}
}

func openStream(name string, mode portMode) (*stream, error) {
	if mode&portInput != 0 {
		file, err := os.Open(name)
		return &stream{in: file, file: file}, err
	}
	file, err := os.Create(name)
	s := outputStream(file)
	s.file = file
	return s, err
}
