package snapfile

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"sync"
	"time"

	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
)

// Conventions are the keys of the two types of reference that stand for many types.
type Conventions struct{ Any, Object string }

// Read reads and checks a snapshot. It takes memory only for what it has really read.
func Read(r io.Reader, conventions Conventions) (*heap.Image, error) {
	head, err := readPreamble(r)
	if err != nil {
		return nil, err
	}
	contents, err := readCatalogue(r, head)
	if err != nil {
		return nil, err
	}
	types, err := matchTypes(contents.Types, conventions)
	if err != nil {
		return nil, err
	}
	image, err := heap.NewImage(head.ObjectsSize / object.WordSize)
	if err != nil {
		return nil, err
	}
	image.Globals = make(map[string]heap.Addr, len(contents.Globals))
	for _, g := range contents.Globals {
		image.Globals[string(g.Name)] = heap.Addr(g.Address)
	}
	if !types.migrates {
		err = readAndTakeIn(r, image, types)
	} else if err = readObjects(r, image, func(heap.Addr) {}); err == nil {
		if image, err = migrate(image, types); err == nil {
			err = newIntake(image, types).finish(image)
		}
	}
	if err != nil {
		return nil, errors.Join(err, image.Release())
	}
	image.Types.Inherit(&types.local)
	image.SoftClock = min(contents.SoftClock, uint64(math.MaxInt64/time.Millisecond)/2)
	return image, nil
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return refuse("the file is cut short")
	}
	return err
}

func readPreamble(r io.Reader) (head preamble, _ error) {
	data := make([]byte, binary.Size(head))
	n, err := io.ReadFull(r, data)
	_, _ = binary.Decode(data, binary.LittleEndian, &head) // data has its size
	switch start := data[:min(n, len(magic))]; {
	case n == 0 && errors.Is(err, io.EOF):
		return head, refuse("the file is empty")
	case bytes.HasPrefix(start, []byte{0x1f, 0x8b}):
		return head, refuse("the file is compressed; give ReadSnapshot a gzip.Reader")
	case bytes.Contains(data[:n], []byte("serialgc")) && bytes.ContainsAny(start[:min(n, 2)], "\x89\ufffd\ufeff") && !bytes.HasPrefix(magic[:], start):
		return head, damaged("it has been converted as text")
	case !bytes.HasPrefix(magic[:], start):
		return head, refuse("the file is not a snapshot")
	case err != nil:
		return head, cutShort(err)
	case head.Version > version:
		return head, refuse("the file has version %d of the format, and this program reads up to %d; upgrade serialgc", head.Version, version)
	case head.Sum != head.checksum() || head.Version == 0 || head.CatalogueSize > maxCatalogue ||
		head.ObjectsSize%object.WordSize != 0 || head.ObjectsSize/object.WordSize > heap.MaxImageWords:
		return head, damaged("its first bytes are wrong")
	}
	return head, nil
}

func readCatalogue(r io.Reader, head preamble) (c catalogue, _ error) {
	var contents bytes.Buffer
	if _, err := io.CopyN(&contents, r, int64(head.CatalogueSize)); err != nil {
		return c, cutShort(err)
	}
	if crc32.Checksum(contents.Bytes(), castagnoli) != head.CatalogueSum {
		return c, damaged("the checksum of its types and globals does not match")
	}
	if err := json.Unmarshal(contents.Bytes(), &c); err != nil {
		return c, damaged("its types and globals cannot be read: %v", err)
	}
	return c, nil
}

// readAndTakeIn has a second goroutine find the objects while the later ones are being read.
func readAndTakeIn(r io.Reader, image *heap.Image, types *matches) error {
	const lead = 64 // chunks
	in, filled := newIntake(image, types), make(chan heap.Addr, lead)
	var follower sync.WaitGroup
	follower.Go(func() {
		for top := range filled {
			in.advance(top)
		}
	})
	err := func() error {
		defer follower.Wait()
		defer close(filled)
		return readObjects(r, image, func(top heap.Addr) { filled <- top })
	}()
	if err != nil {
		return err
	}
	return in.finish(image)
}

func readObjects(r io.Reader, image *heap.Image, filledTo func(heap.Addr)) error {
	at, end := uint64(heap.Origin)*object.WordSize, uint64(image.Top)*object.WordSize
	var sum, stored uint32
	for buffer := make([]byte, min(chunk, end-at)); at < end; at += chunk {
		piece := buffer[:min(chunk, end-at)]
		if _, err := io.ReadFull(r, piece); err != nil {
			return cutShort(err)
		}
		sum = crc32.Update(sum, castagnoli, piece)
		if err := image.Pages.WriteAt(piece, at); err != nil {
			return err
		}
		filledTo(heap.Addr((at + uint64(len(piece))) / object.WordSize))
	}
	if err := binary.Read(r, binary.LittleEndian, &stored); err != nil {
		return cutShort(err)
	}
	if sum != stored {
		return damaged("the checksum of its objects does not match")
	}
	return nil
}
