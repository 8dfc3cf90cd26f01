package main

import (
	"archive/zip"
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

//go:embed inputs
var scripts embed.FS

// An input writes into dir what a program needs beside the scripts.
type input func(dir, executable string) error

// workDir returns the directory in which p runs, and fills it the first time.
func (l *lab) workDir(p program, executable string) (string, error) {
	dir := filepath.Join(l.data, p.name, "work")
	if exists(dir) {
		return dir, nil
	}
	draft := dir + ".draft"
	if err := os.RemoveAll(draft); err != nil {
		return "", err
	}
	if err := copyTree(draft, scripts, "inputs"); err != nil {
		return "", err
	}
	if p.input != nil {
		if err := p.input(draft, executable); err != nil {
			return "", fmt.Errorf("preparing %s: %w", p.name, err)
		}
	}
	return dir, os.Rename(draft, dir)
}

func copyTree(to string, from fs.FS, dir string) error {
	tree, err := fs.Sub(from, dir)
	if err != nil {
		return err
	}
	return os.CopyFS(to, tree)
}

// sourceList names the files that a compiler is to read, one a line.
const sourceList = "sources.txt"

// jdkSources unpacks directories from the src.zip of the program's own JDK.
func jdkSources(dirs ...string) input {
	return func(to, java string) (err error) {
		if java, err = filepath.EvalSymlinks(java); err != nil {
			return err
		}
		archive, err := zip.OpenReader(filepath.Join(java, "..", "..", "lib", "src.zip"))
		if err != nil {
			return fmt.Errorf("%w; name a JDK that comes with its sources", err)
		}
		defer func() { err = errors.Join(err, archive.Close()) }()
		var list bytes.Buffer
		for _, dir := range dirs {
			if err := copyTree(filepath.Join(to, dir), archive, dir); err != nil {
				return err
			}
			for _, file := range archive.File {
				if strings.HasPrefix(file.Name, dir+"/") && strings.HasSuffix(file.Name, ".java") {
					fmt.Fprintln(&list, file.Name)
				}
			}
		}
		return os.WriteFile(filepath.Join(to, sourceList), list.Bytes(), 0o666)
	}
}

const salesFile = "sales.xml"

func writeSales(dir, _ string) error {
	random := rand.New(rand.NewPCG(1, 1)).IntN
	sales := []byte("<sales>\n")
	for id := range 50000 {
		sales = fmt.Appendf(sales, `<sale id="%d" customer="c%d"><item>item %d</item><price>%d.%02d</price>`+
			"<quantity>%d</quantity><remark>w%d w%d w%d</remark></sale>\n",
			id, random(2000), random(5000), random(500), random(100), 1+random(9), random(3000), random(3000), random(3000))
	}
	return os.WriteFile(filepath.Join(dir, salesFile), append(sales, "</sales>\n"...), 0o666)
}

const bookFile = "book.fo"

// writeBook writes chapters, each of which a formatter lays out as a whole.
func writeBook(dir, _ string) error {
	chapter := []byte(`<page-sequence master-reference="page"><flow flow-name="xsl-region-body">` + "\n")
	for paragraph := range 350 {
		chapter = fmt.Appendf(chapter, "<block>%s</block>\n", strings.Repeat(fmt.Sprintf("word%d ", paragraph), 30))
	}
	book := `<root xmlns="http://www.w3.org/1999/XSL/Format"><layout-master-set>` +
		`<simple-page-master master-name="page"><region-body/></simple-page-master></layout-master-set>` + "\n" +
		strings.Repeat(string(chapter)+"</flow></page-sequence>", 4) + "</root>\n"
	return os.WriteFile(filepath.Join(dir, bookFile), []byte(book), 0o666)
}
