// Package snapfile writes and reads snapshot files. docs/snapshot-format.md describes them.
//
// Invariant: the reader trusts nothing, not even a file whose checksums match. An image that it
// returns is one that a heap could have made: the accessors check no types, so every reference
// leads to an object of the type that its field declares.
package snapfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"strconv"

	"github.com/serialgc/serialgc/internal/object"
)

// ErrSnapshot matches each error in a file's contents.
var ErrSnapshot = errors.New("serialgc: bad snapshot")

func refuse(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrSnapshot, fmt.Sprintf(format, args...))
}

func damaged(format string, args ...any) error {
	return refuse("the file is damaged: "+format, args...)
}

const (
	version = 1
	// maxCatalogue is room for millions of globals.
	maxCatalogue = 256 << 20
	// chunk is how much is checksummed and copied at a time, so that it stays in the cache.
	chunk = 256 << 10
)

// magic has the line ends that a transfer as text would change.
var magic = [12]byte([]byte("\x89serialgc\r\n\x1a"))

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A preamble begins the file. Later versions keep its first two fields.
type preamble struct {
	Magic                      [12]byte
	Version                    uint32
	CatalogueSize, ObjectsSize uint64
	CatalogueSum, Sum          uint32
}

// A catalogue is all but the objects.
type catalogue struct {
	Types     list[storedType] `json:"types"`
	Globals   list[global]     `json:"globals"`
	SoftClock uint64           `json:"soft_clock_ms"`
}

type global struct {
	Name    text   `json:"name"`
	Address uint32 `json:"address"`
}

type storedType struct {
	ID object.TypeID `json:"id"`
	// Name is the key, or the name of a run-time type.
	Name   text        `json:"name"`
	Words  uint32      `json:"words"`
	Fields list[field] `json:"fields"`
}

type field struct {
	Name   text   `json:"name"`
	Kind   string `json:"kind"`
	Holds  text   `json:"holds"`
	Offset uint32 `json:"offset"`
}

// A list refuses an element that is too short to be real, so that it takes no more than a few
// times the memory of its text.
type list[T any] []T

func (l *list[T]) UnmarshalJSON(data []byte) error {
	const shortest = 16
	elements := json.NewDecoder(bytes.NewReader(data))
	_, err := elements.Token()
	for err == nil && elements.More() {
		var element T
		start := elements.InputOffset()
		if err = elements.Decode(&element); err == nil && elements.InputOffset()-start < shortest {
			err = errors.New("an entry is incomplete")
		}
		*l = append(*l, element)
	}
	return err
}

// text is a string of any bytes, which JSON's own are not.
type text string

func (t text) MarshalText() ([]byte, error) {
	quoted := strconv.QuoteToASCII(string(t))
	return []byte(quoted[1 : len(quoted)-1]), nil
}

func (t *text) UnmarshalText(escaped []byte) error {
	s, err := strconv.Unquote(`"` + string(escaped) + `"`)
	*t = text(s)
	return err
}

// kinds has how each kind of field is stored.
var kinds = func() map[string]object.Member {
	all := map[string]object.Member{"ref": {Field: object.RefField}, "value": {Field: object.ValueField}}
	for _, scalar := range []any{false, 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), 0.0} {
		t := reflect.TypeOf(scalar)
		all[t.Name()] = object.Member{Field: object.Field{Size: uint64(t.Size())}, Kind: t.Kind()}
	}
	return all
}()

func fieldOf(m object.Member) field {
	f := field{Name: text(m.Name), Kind: m.Kind.String(), Holds: text(m.Holds), Offset: uint32(m.Offset)}
	switch m.Field {
	case object.RefField:
		f.Kind = "ref"
	case object.ValueField:
		f.Kind = "value"
	}
	return f
}

func (f field) String() string {
	switch f.Kind {
	case "ref":
		return "Ref[" + string(f.Holds) + "]"
	case "value":
		return "Value"
	}
	return f.Kind
}
