package profile

import "testing"

func TestOnlyTheLibrarysOwnFilesAreLeftOut(t *testing.T) {
	defer func(original string) { moduleDir = original }(moduleDir)
	for _, moduleDir = range []string{"/src/serialgc", "C:/go/pkg/mod/github.com/serialgc/serialgc@v1.0.0", "github.com/serialgc/serialgc"} {
		for file, want := range map[string]bool{
			"/array.go": true, "/collections/list.go": true, "/internal/heap/sample.go": true,
			"/example_test.go": false, "/collections/list_test.go": false, "/examples/scheme/run.go": false,
			"/internal/workload/cache.go": false, "-client/main.go": false,
		} {
			if got := inLibrary(moduleDir + file); got != want {
				t.Errorf("%s: got %v", moduleDir+file, got)
			}
		}
	}
}
