package harness

import (
	"errors"
	"io"
	"os"
	"time"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/gclog/parse"
)

// LogName is relative, because a colon in a path would end the -Xlog field.
const LogName = "gc.log"

// EachEvent visits the events of a GC log.
func EachEvent(path string, visit func(*gclog.Event)) (_ parse.Info, err error) {
	file, err := os.Open(path)
	if err != nil {
		return parse.Info{}, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	for log := parse.NewLog(path, file); ; {
		e, err := log.Next()
		if errors.Is(err, io.EOF) {
			return log.Info(), nil
		}
		if err != nil {
			return log.Info(), err
		}
		visit(e)
	}
}

// Millis returns d in milliseconds.
func Millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
