package trial

import (
	"errors"

	"github.com/serialgc/serialgc/gclog/parse"
	"github.com/serialgc/serialgc/internal/report"
	"github.com/serialgc/serialgc/internal/tune"
)

// A Log is one log, read both for its findings and for the model.
type Log struct {
	Summary *report.Summary
	Runs    []*tune.Run
}

// ReadLog reads log to its end, and closes it.
func ReadLog(log *parse.Log) (Log, error) {
	var recorder tune.Recorder
	summary, err := report.Analyze(log, recorder.Add)
	if err := errors.Join(err, log.Close()); err != nil {
		return Log{}, err
	}
	runs, err := recorder.Runs(log.Name())
	return Log{summary, runs}, err
}

func readFile(path string) (Log, error) {
	logs, err := parse.Open([]string{path}, nil)
	if err != nil {
		return Log{}, err
	}
	return ReadLog(logs[0])
}
