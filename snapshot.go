package serialgc

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime"
	"sync"

	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
	"github.com/serialgc/serialgc/internal/policy"
	"github.com/serialgc/serialgc/internal/snapfile"
)

// ErrSnapshot matches the error for a file that cannot be loaded as a snapshot, and for a
// snapshot that cannot be saved as a file.
var ErrSnapshot = snapfile.ErrSnapshot

// A Snapshot is an unchanging image of a heap's live objects. Any number of heaps can start from
// it and share its memory. Its methods may be called from any goroutine.
type Snapshot struct {
	// mu is held to read while the image is in use, and to write by Close.
	mu        sync.RWMutex
	image     *heap.Image
	size      int64
	ifDropped runtime.Cleanup
}

func newSnapshot(image *heap.Image, err error) (*Snapshot, error) {
	if err != nil {
		return nil, err
	}
	s := &Snapshot{image: image, size: int64(len(image.Objects()))}
	s.ifDropped = runtime.AddCleanup(s, func(image *heap.Image) { _ = image.Release() }, image)
	return s, nil
}

// Snapshot stops the world, and copies all that is alive into a new snapshot. The heap goes on
// unchanged. It may collect.
func (h *Heap) Snapshot() (s *Snapshot, err error) {
	err = h.Do(func(m *Mutator) error {
		s, err = newSnapshot(m.core.Snapshot())
		return err
	})
	return s, err
}

// use keeps the image from being closed during f.
func (s *Snapshot) use(f func(*heap.Image) error) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.image == nil {
		return fmt.Errorf("%w: it is a snapshot that was closed, or is a zero value", ErrClosed)
	}
	return f(s.image)
}

// New returns a heap that starts with the snapshot's objects, globals, run-time types and
// handles. [Persistent.In] and [Stack.In] find its other roots. The heap may change any object,
// and no other heap sees that. Its limit is on top of the snapshot's size: a heap that changes or
// drops enough of those objects can come to take that much more memory of its own.
func (s *Snapshot) New(c Config) (h *Heap, err error) {
	err = s.use(func(image *heap.Image) error {
		room := policy.HeapLimit - int64(image.End())*object.WordSize
		room -= room % policy.SmallestHeap
		if c.MaxHeapSize > room {
			return fmt.Errorf("serialgc: a heap and its snapshot may take 32 GB together; lower -Xmx to %s", policy.FormatSize(room))
		}
		if c.MaxHeapSize == 0 {
			c.ErgoHeapSizeLimit = min(cmp.Or(c.ErgoHeapSizeLimit, room), room)
		}
		h, err = newAbove(0, image, c)
		return err
	})
	return h, err
}

// Size returns the bytes that the snapshot's objects take.
func (s *Snapshot) Size() int64 { return s.size }

// Close frees the snapshot's memory, once the heaps made from it are done with it. Those live on.
// Closing again does nothing.
func (s *Snapshot) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.image == nil {
		return nil
	}
	s.ifDropped.Stop()
	image := s.image
	s.image = nil
	return image.Release()
}

// Save writes the snapshot to a file, atomically and durably: whatever happens, the path has its
// old contents or all of the new. A new file gets mode 0600. See [Snapshot.WriteTo] for the errors.
func (s *Snapshot) Save(path string) error {
	return s.use(func(image *heap.Image) error {
		if err := checkSavable(image); err != nil {
			return err
		}
		return snapfile.Replace(path, func(w io.Writer) error {
			_, err := snapfile.Write(w, image, fileConventions)
			return err
		})
	})
}

// WriteTo writes the snapshot in the format that [ReadSnapshot] reads. Of the roots it keeps only
// the globals. A handle or a cleaner cannot be written: the error then matches [ErrSnapshot], and
// gives the path to it.
func (s *Snapshot) WriteTo(w io.Writer) (n int64, err error) {
	err = s.use(func(image *heap.Image) error {
		if err = checkSavable(image); err == nil {
			n, err = snapfile.Write(w, image, fileConventions)
		}
		return err
	})
	return n, err
}

func checkSavable(image *heap.Image) error {
	culprit, what := image.Handle(), "a handle"
	if culprit == 0 {
		culprit, what = image.Cleaned, "an object with a cleaner"
	}
	if culprit == 0 {
		return nil
	}
	// The search has a goroutine of its own, so as not to be an inner Do of the caller's.
	var path Path
	var search sync.WaitGroup
	search.Go(func() {
		if h, err := newAbove(0, image, Config{MaxHeapSize: policy.SmallestHeap}); err == nil {
			_ = h.Do(func(m *Mutator) error { path = m.findPath(culprit, ""); return nil })
			_ = h.Close() // the path is only an aid
		}
	})
	search.Wait()
	held := "A scoped root held it when the snapshot was taken."
	if len(path) > 0 {
		held = "It is held by:\n" + path.String()
	}
	return fmt.Errorf("%w: the heap has %s, which no file can hold; drop it before taking the snapshot. %s", ErrSnapshot, what, held)
}

// LoadSnapshot reads a file that [Snapshot.Save] wrote, and checks all of it. The program must
// have defined every type that the file has objects of. Fields may have been added or reordered.
// An error in the file's contents matches [ErrSnapshot]. The file may be changed afterwards.
func LoadSnapshot(path string) (*Snapshot, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	s, err := ReadSnapshot(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if _, err := bufio.NewReader(file).ReadByte(); !errors.Is(err, io.EOF) {
		return nil, errors.Join(fmt.Errorf("%s: %w: the file goes on after its end", path, ErrSnapshot), s.Close())
	}
	return s, nil
}

// ReadSnapshot is [LoadSnapshot] for any reader. It reads to the snapshot's end, and no further.
func ReadSnapshot(r io.Reader) (*Snapshot, error) {
	return newSnapshot(snapfile.Read(r, fileConventions))
}

var fileConventions = snapfile.Conventions{Any: object.KeyOf(reflect.TypeFor[Any]()), Object: object.KeyOf(reflect.TypeFor[Object]())}
