package gclog_test

import (
	"os"
	"strings"
	"testing"

	"github.com/serialgc/serialgc/gclog"
)

func FuzzCheckNamesItsOptionAndCreatesNothing(f *testing.F) {
	f.Add("", "disable")
	f.Add("gc*=debug,gc+heap=off:stderr:uptime,level", "gc+age*=trace:#1:none:foldmultilines=true")
	f.Add(`all:file="a:b-%p-%t.log"::filecount=3,filesize=0x10k`, "safepoint:gc.log:time:filesize=1t:extra")
	f.Add(`gc:file=C:\gc.log`, "help")
	f.Add("async:drop", `gc+=loud:"`)
	f.Add(`gc*=debug,gc+age=off:file="a:b":time,l:filecount=2,filesize=1k`, `gc:C:\gc.log::::`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, first, second string) {
		t.Chdir(dir)
		messages, err := gclog.Check([]string{first, second})
		if err != nil {
			messages = append(messages, err.Error())
		}
		for _, message := range messages {
			if !strings.HasPrefix(message, "-Xlog:"+first+": ") && !strings.HasPrefix(message, "-Xlog:"+second+": ") {
				t.Errorf("%q does not name its option", message)
			}
		}
		if created, err := os.ReadDir(dir); err != nil || len(created) > 0 {
			t.Errorf("the directory holds %v; error: %v", created, err)
		}
	})
}
