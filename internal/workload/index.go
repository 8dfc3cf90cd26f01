package workload

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
)

const commonestWords = 10

type indexDocument struct {
	serialgc.Type[indexDocument]
	Path serialgc.RefField[indexDocument, serialgc.String]
}

// An indexPosting counts one word in one document.
type indexPosting struct {
	serialgc.Type[indexPosting]
	Next     serialgc.RefField[indexPosting, indexPosting]
	Document serialgc.RefField[indexPosting, indexDocument]
	Count    serialgc.Field[indexPosting, int32]
}

type indexTerm struct {
	serialgc.Type[indexTerm]
	Postings serialgc.RefField[indexTerm, indexPosting] // newest document first
	Count    serialgc.Field[indexTerm, int64]
}

var (
	document = serialgc.Define[indexDocument]()
	posting  = serialgc.Define[indexPosting]()
	term     = serialgc.Define[indexTerm]()
	termMap  = collections.DefineMap[serialgc.Ref[serialgc.String], serialgc.Ref[indexTerm]]()
)

type indexer struct {
	m            *serialgc.Mutator
	terms        serialgc.Root[collections.Map[serialgc.Ref[serialgc.String], serialgc.Ref[indexTerm]]]
	document     serialgc.Root[indexDocument] // the file being read
	files, words int64
	scanner      wordScanner
}

func prepareIndex(dir string) (Program, error) {
	info, err := os.Stat(dir)
	if err != nil {
		return nil, fmt.Errorf("%w; name a directory that exists", err)
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%q is not a directory; name the directory that holds the files", dir)
	}
	return func(_ context.Context, m *serialgc.Mutator, out io.Writer) error { return index(m, out, dir) }, nil
}

// index builds an inverted index of the regular files under dir.
func index(m *serialgc.Mutator, out io.Writer, dir string) error {
	x := &indexer{m: m, terms: serialgc.Keep(m, termMap.New(m)), document: serialgc.Keep(m, serialgc.Ref[indexDocument]{})}
	x.scanner.emit = x.add
	if err := walk(m, dir, x.addFile); err != nil {
		return err
	}
	return x.report(out)
}

func (x *indexer) addFile(file *os.File) error {
	m := x.m
	x.files++
	x.document.Set(m, document.New(m))
	document.Path.SetIn(m, x.document, serialgc.Strings.New(m, file.Name()))
	err := x.scanner.scan(blockingReader{m, file})
	if errors.Is(err, errLongWord) {
		return fmt.Errorf("%q has %w; move the file out of the directory", file.Name(), err)
	}
	return err
}

// add counts one occurrence of a word. Like a program that reads words as
// strings, it makes one for each occurrence, and most die at once.
func (x *indexer) add(word []byte) {
	m := x.m
	key := serialgc.Strings.FromBytes(m, word)
	t, known := termMap.GetIn(m, x.terms, key)
	if !known {
		t = x.addTerm(key)
	}
	p := term.Postings.Get(m, t)
	// A posting whose count is full is followed by another for the same document.
	if p.IsNil() || !serialgc.Same(m, posting.Document.Get(m, p), x.document.Get(m)) || posting.Count.Get(m, p) == math.MaxInt32 {
		kept := serialgc.Keep(m, t)
		p = posting.New(m)
		t = kept.Pop(m)
		posting.Next.Set(m, p, term.Postings.Get(m, t))
		posting.Document.Set(m, p, x.document.Get(m))
		term.Postings.Set(m, t, p)
	}
	posting.Count.Set(m, p, posting.Count.Get(m, p)+1)
	term.Count.Set(m, t, term.Count.Get(m, t)+1)
	x.words++
}

func (x *indexer) addTerm(word serialgc.Ref[serialgc.String]) serialgc.Ref[indexTerm] {
	m := x.m
	key := serialgc.Keep(m, word)
	t := serialgc.Keep(m, term.New(m))
	termMap.PutIn(m, x.terms, key.Get(m), t.Get(m))
	added := t.Pop(m)
	key.Pop(m)
	return added
}

type wordCount struct {
	word  serialgc.Ref[serialgc.String]
	count int64
}

func (a wordCount) outranks(m *serialgc.Mutator, b wordCount) bool {
	return a.count > b.count || a.count == b.count && serialgc.Strings.Compare(m, a.word, b.word) < 0
}

// report checks the index and prints it. It never collects, so Refs stay good.
func (x *indexer) report(out io.Writer) error {
	m := x.m
	var top []wordCount
	var words int64
	for word, t := range termMap.All(m, x.terms) {
		var posted int64
		for p := term.Postings.Get(m, t); !p.IsNil(); p = posting.Next.Get(m, p) {
			posted += int64(posting.Count.Get(m, p))
		}
		if count := term.Count.Get(m, t); posted != count {
			return fmt.Errorf("the postings of %.100q add up to %d, want %d", serialgc.Strings.Get(m, word), posted, count)
		}
		words += posted

		candidate, rank := wordCount{word, posted}, len(top)
		for rank > 0 && candidate.outranks(m, top[rank-1]) {
			rank--
		}
		top = slices.Insert(top, rank, candidate)
		top = top[:min(len(top), commonestWords)]
	}
	if words != x.words {
		return fmt.Errorf("the postings add up to %d words, want %d", words, x.words)
	}
	fmt.Fprintf(out, "files %d, words %d, distinct %d\n", x.files, words, termMap.Len(m, x.terms.Get(m)))
	for _, w := range top {
		fmt.Fprintf(out, "%d %s\n", w.count, serialgc.Strings.Get(m, w.word))
	}
	return nil
}
