package snapfile

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"io"
	"maps"
	"slices"

	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/object"
)

// Write writes an image that has no handles.
func Write(w io.Writer, image *heap.Image, conventions Conventions) (written int64, err error) {
	contents, err := catalogueOf(image, conventions)
	if err != nil {
		return 0, err
	}
	objects := image.Objects()
	head := preamble{
		Magic: magic, Version: version, CatalogueSize: uint64(len(contents)), ObjectsSize: uint64(len(objects)),
		CatalogueSum: crc32.Checksum(contents, castagnoli),
	}
	head.Sum = head.checksum()
	write := func(data []byte) {
		if err == nil {
			var n int64
			n, err = bytes.NewReader(data).WriteTo(w) // which reports a short write
			written += n
		}
	}
	write(slices.Concat(head.encoded(), contents))
	var sum uint32
	for piece := range slices.Chunk(objects, chunk) {
		if err == nil {
			sum = crc32.Update(sum, castagnoli, piece)
			write(piece)
		}
	}
	write(binary.LittleEndian.AppendUint32(nil, sum))
	return written, err
}

func (p preamble) encoded() []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, p) // its fields have fixed sizes
	return data
}

func (p preamble) checksum() uint32 {
	data := p.encoded()
	return crc32.Checksum(data[:len(data)-crc32.Size], castagnoli)
}

func catalogueOf(image *heap.Image, conventions Conventions) ([]byte, error) {
	c := catalogue{SoftClock: image.SoftClock}
	add := func(t *object.Type, name string) {
		stored := storedType{ID: t.Header.Type(), Name: text(name), Words: uint32(t.Words)}
		for _, m := range t.Members {
			stored.Fields = append(stored.Fields, fieldOf(m))
		}
		c.Types = append(c.Types, stored)
	}
	for _, id := range image.InUse {
		if t := object.Lookup(id); t != nil {
			add(t, t.Key)
		}
	}
	for _, t := range image.Types.All() {
		add(t, t.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(image.Globals)) {
		c.Globals = append(c.Globals, global{text(name), uint32(image.Globals[name])})
	}
	// A file that this very program could not read must not replace one that it can.
	if _, err := matchTypes(c.Types, conventions); err != nil {
		return nil, err
	}
	contents, err := json.Marshal(c)
	if len(contents) > maxCatalogue {
		return nil, refuse("the names of the globals and types take over %d MB; keep the objects in a Map", maxCatalogue>>20)
	}
	return contents, err
}
