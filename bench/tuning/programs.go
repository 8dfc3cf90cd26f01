package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// The model's constants may be chosen on the first half only.
const (
	fitHalf     = "fit"
	heldOutHalf = "held-out"
)

// A program is deterministic, and runs for two seconds or less.
type program struct {
	name, half string
	// liveMB is the peak live set: roughly, the most that a full collection left
	// in a heap that was barely large enough.
	liveMB int

	jdk  int      // the JDK's feature version, or 0 for a program on our heap
	jars []string // its class path, by Debian's names
	pkg  string   // our program's package
	args []string // relative to the directory of the inputs

	goSource string // a directory of GOROOT that is the last argument
	input    input
}

var programs = []program{
	{
		name: "javac", half: fitHalf, liveMB: 14, jdk: 25,
		args: strings.Fields("-m jdk.compiler/com.sun.tools.javac.Main -nowarn -proc:none -implicit:none" +
			" --patch-module java.base=java.base -d classes @" + sourceList),
		input: jdkSources("java.base/java/time/format", "java.base/java/util/regex"),
	},
	{
		name: "h2", half: fitHalf, liveMB: 30, jdk: 21, jars: []string{"h2.jar"},
		args: strings.Fields("org.h2.tools.RunScript -url jdbc:h2:mem: -script orders.sql"),
	},
	{
		name: "rhino", half: fitHalf, liveMB: 14, jdk: 17, jars: []string{"js.jar"},
		args: strings.Fields("org.mozilla.javascript.tools.shell.Main sessions.js"),
	},
	{
		name: "jython", half: fitHalf, liveMB: 20, jdk: 17, jars: []string{"jython.jar"},
		args: strings.Fields("-Dpython.cachedir.skip=true org.python.util.jython -S ngrams.py"),
	},
	{name: "scheme", half: fitHalf, liveMB: 12, pkg: "./examples/scheme", args: []string{"versions.scm"}},
	{name: "cache", half: fitHalf, liveMB: 46, pkg: serialgcPackage, args: strings.Fields("run cache 700000")},
	{
		name: "xalan", half: fitHalf, liveMB: 26, jdk: 17, jars: []string{"xalan2.jar", "serializer.jar"},
		args:  strings.Fields("org.apache.xalan.xslt.Process -XSL invoices.xsl -OUT invoices.html -IN " + salesFile),
		input: writeSales,
	},
	{
		name: "saxon", half: fitHalf, liveMB: 45, jdk: 25, jars: []string{"Saxon-HE.jar"},
		args:  strings.Fields("net.sf.saxon.Query -q:ranking.xq -o:ranking.xml -s:" + salesFile),
		input: writeSales,
	},
	{
		name: "ecj", half: fitHalf, liveMB: 19, jdk: 21, jars: []string{"eclipse-jdt-core.jar"},
		args:  strings.Fields("org.eclipse.jdt.internal.compiler.batch.Main -8 -nowarn -proc:none -d none @" + sourceList),
		input: jdkSources("java.xml/com/sun/org/apache/bcel"),
	},
	{
		name: "clojure", half: fitHalf, liveMB: 20, jdk: 25, jars: []string{"clojure.jar"},
		args: strings.Fields("clojure.main ledger.clj"),
	},
	{name: "binarytrees", half: fitHalf, liveMB: 32, pkg: serialgcPackage, args: strings.Fields("run binarytrees 19")},
	{name: "index", half: fitHalf, liveMB: 28, pkg: serialgcPackage, args: strings.Fields("run index"), goSource: "src/cmd"},

	{
		name: "fop", half: heldOutHalf, liveMB: 15, jdk: 17,
		jars:  strings.Fields("fop.jar xmlgraphics-commons.jar commons-io.jar commons-logging.jar batik-all.jar xml-apis-ext.jar"),
		args:  strings.Fields("-Djava.awt.headless=true org.apache.fop.cli.Main -q " + bookFile + " book.pdf"),
		input: writeBook,
	},
	{
		name: "lucene", half: heldOutHalf, liveMB: 17, jdk: 21,
		jars:  strings.Fields("lucene-core-8.7.0.jar lucene-demo-8.7.0.jar lucene-analyzers-common-8.7.0.jar"),
		args:  strings.Fields("org.apache.lucene.demo.IndexFiles -index index -docs java.base"),
		input: jdkSources("java.base/java"),
	},
	{
		name: "beanshell", half: heldOutHalf, liveMB: 23, jdk: 21, jars: []string{"bsh.jar"},
		args: strings.Fields("bsh.Interpreter routes.bsh"),
	},
	{
		name: "jdeps", half: heldOutHalf, liveMB: 11, jdk: 25,
		args: strings.Fields("-m jdk.jdeps/com.sun.tools.jdeps.Main -verbose:class -filter:none --dot-output graphs -m java.xml"),
	},
	{name: "gcbench", half: heldOutHalf, liveMB: 32, pkg: serialgcPackage, args: strings.Fields("run gcbench 17")},
	{name: "mergesort", half: heldOutHalf, liveMB: 17, pkg: "./examples/scheme", args: []string{"batches.scm"}},
}

const serialgcPackage = "./cmd/serialgc"

// A choice narrows the programs by half and by name. What is empty allows all.
type choice struct {
	half  string
	names []string
}

func (c choice) includes(half, name string) bool {
	return (c.half == "" || c.half == half) && (len(c.names) == 0 || slices.Contains(c.names, name))
}

func (c choice) programs() ([]program, error) {
	if !slices.Contains([]string{"", fitHalf, heldOutHalf}, c.half) {
		return nil, fmt.Errorf("--half is %q; give %s or %s", c.half, fitHalf, heldOutHalf)
	}
	var known []string
	for _, p := range programs {
		if (choice{half: c.half}).includes(p.half, p.name) {
			known = append(known, p.name)
		}
	}
	for _, name := range c.names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("--program is %q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(programs), func(p program) bool { return !c.includes(p.half, p.name) }), nil
}

// environment returns the one in which p runs with the heap flags. Our
// programs get the classic policy, which is the one that the JVMs have.
func (p program) environment(flags string) []string {
	if p.jdk == 0 {
		return append(harness.CleanEnvironment(), "SERIALGC_OPTIONS=-XX:+UseSerialGC "+flags)
	}
	return append(harness.CleanEnvironment(), "JAVA_TOOL_OPTIONS=-XX:+UseSerialGC -XX:+ExitOnOutOfMemoryError "+flags)
}

// commandLine returns the words that start p.
func (l *lab) commandLine(ctx context.Context, p program) ([]string, error) {
	if p.jdk != 0 {
		return l.javaCommandLine(p)
	}
	executable, err := l.buildOnce(ctx, p.pkg)
	if err != nil {
		return nil, err
	}
	words := append([]string{executable}, p.args...)
	if p.goSource == "" {
		return words, nil
	}
	dir, err := harness.GoSource(ctx, p.goSource)
	return append(words, dir), err
}

func (l *lab) javaCommandLine(p program) ([]string, error) {
	java, err := exec.LookPath(*l.javas[p.jdk])
	if err != nil {
		return nil, fmt.Errorf("%s needs JDK %d; name its java with --java%[2]d: %w", p.name, p.jdk, err)
	}
	if java, err = filepath.Abs(java); err != nil {
		return nil, err
	}
	var classPath []string
	for _, name := range p.jars {
		jar, err := filepath.Abs(filepath.Join(l.jars, name))
		if err == nil {
			_, err = os.Stat(jar)
		}
		if err != nil {
			return nil, fmt.Errorf("%w; install %s, or name the directory of the jars with --jars", err, debianPackages)
		}
		classPath = append(classPath, jar)
	}
	if len(classPath) == 0 {
		return append([]string{java}, p.args...), nil
	}
	return append([]string{java, "-cp", strings.Join(classPath, string(os.PathListSeparator))}, p.args...), nil
}

const debianPackages = "libh2-java rhino jython libxalan2-java libsaxonhe-java ecj clojure libfop-java liblucene8-java bsh"

// buildOnce keeps the first build of a package, so that all runs in one data
// directory are of the same program.
func (l *lab) buildOnce(ctx context.Context, pkg string) (string, error) {
	path := filepath.Join(l.data, "bin", filepath.Base(pkg))
	if executable := harness.Executable(path); exists(executable) {
		return executable, nil
	}
	return harness.BuildGo(ctx, "..", pkg, path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
