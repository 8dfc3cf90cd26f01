package main

import (
	"io"
	"os"

	"github.com/charmbracelet/x/term"
)

// fileOf returns the file behind a command's stdout or stderr, or nil.
func fileOf(w io.Writer) *os.File {
	if checked, ok := w.(*checkedWriter); ok {
		w = checked.target
	}
	file, _ := w.(*os.File)
	return file
}

func isTerminal(w io.Writer) bool {
	file := fileOf(w)
	return file != nil && term.IsTerminal(file.Fd())
}

// screenOf returns w's file if that is a terminal that can be drawn on, or nil.
func screenOf(w io.Writer) *os.File {
	if !isTerminal(w) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	return fileOf(w)
}

func isPipe(w io.Writer) bool {
	info, err := fileOf(w).Stat() // a nil file gives an error
	return err == nil && info.Mode()&os.ModeNamedPipe != 0
}
