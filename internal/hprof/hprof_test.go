package hprof

import (
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/serialgc/serialgc/internal/object"
)

func TestArrayTooLongForARecordIsCutToFit(t *testing.T) {
	for element, want := range map[javaType]uint64{javaByte: object.MaxLength, javaInt: 1<<30 - 5, javaLong: 1<<29 - 3, javaObject: 1<<29 - 4} {
		w := newWriter(io.Discard)
		kept := w.array(8, element, &javaClass{}, object.MaxLength)
		begun := uint64(len(w.buffer) - w.lengthAt - 4)
		if declared := uint64(binary.BigEndian.Uint32(w.buffer[w.lengthAt:])); kept != want || declared != begun+kept*element.size() {
			t.Errorf("type %d: %d elements in a record of %d bytes, want %d elements", element, kept, declared, want)
		}
	}
}

func TestFailedDumpLeavesNoFile(t *testing.T) {
	path, full := filepath.Join(t.TempDir(), "heap.hprof"), errors.New("disk full")
	err := CreateFile(path, func(w io.Writer) error {
		_, err := io.WriteString(w, "part")
		return errors.Join(err, full)
	})
	if _, left := os.Lstat(path); !errors.Is(err, full) || !errors.Is(left, fs.ErrNotExist) {
		t.Errorf("got the error %v, and %v on looking for the file", err, left)
	}
}
