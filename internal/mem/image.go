package mem

import (
	"errors"
	"fmt"
	"os"
	"unsafe"
)

// An Image is memory that regions can share, each seeing only its own writes. Where the system
// has no sound way to do that, they get copies.
type Image struct {
	view Region
	// file is nil where the pages are copied.
	file *os.File
}

// NewImage returns an image of zeros. Its pages take memory once they are written.
func NewImage(size uint64) (*Image, error) {
	i := &Image{view: Region{size: roundUp(size)}}
	if err := i.create(); err != nil {
		return nil, fmt.Errorf("making an image of %d bytes: %w", size, err)
	}
	return i, nil
}

// At returns a pointer to a byte that WriteAt has filled. It may be changed until the first Map.
func (i *Image) At(offset uint64) unsafe.Pointer { return i.view.At(offset) }

// Bytes is At for a range.
func (i *Image) Bytes(start, end uint64) []byte { return i.view.bytes(start, end) }

// WriteAt fills a part of the image. Unlike a store, it can report that there is no room.
func (i *Image) WriteAt(data []byte, offset uint64) (err error) {
	if i.file != nil {
		_, err = i.file.WriteAt(data, int64(offset))
	} else if err = i.view.Commit(offset, offset+uint64(len(data))); err == nil {
		copy(i.Bytes(offset, offset+uint64(len(data))), data)
	}
	return err
}

// Map makes the region's bytes from at on those of the image from start to its end. Both are
// multiples of every page size. After a failure the region may only be released.
func (r *Region) Map(at uint64, i *Image, start uint64) error {
	if start >= i.view.size {
		return nil
	}
	if err := i.share(r.bytes(at, at+i.view.size-start), start); err != nil {
		return fmt.Errorf("mapping %d bytes: %w", i.view.size-start, err)
	}
	return nil
}

// Release frees the image, but for the pages that regions still have.
func (i *Image) Release() error {
	err := i.view.Release()
	if i.file != nil {
		err = errors.Join(err, i.file.Close())
	}
	return err
}
