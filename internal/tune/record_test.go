package tune

import (
	"strings"
	"testing"

	"github.com/serialgc/serialgc/gclog"
)

func TestLogOfAProgramThatChargesBytesIsRefused(t *testing.T) {
	var r Recorder
	r.Add(&gclog.Event{Kind: gclog.Init})
	r.Add(&gclog.Event{Kind: gclog.Young, Cause: gclog.CauseCharge})
	if _, err := r.Runs("gc.log"); err == nil || !strings.Contains(err.Error(), "calls Charge") {
		t.Errorf("got %v", err)
	}
}
