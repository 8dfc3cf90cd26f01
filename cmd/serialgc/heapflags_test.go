package main

import (
	"os"
	"strings"
	"testing"

	"github.com/serialgc/serialgc/internal/flags"
)

func TestMain(m *testing.M) {
	if os.Getenv(actAsCommand) != "" {
		main()
	}
	if err := os.Unsetenv(flags.Variable); err != nil {
		panic(err)
	}
	m.Run()
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestUnrelatedJVMOptionsArePassedOverInOneLine(t *testing.T) {
	const unrelated = "-Dx=y -Xss1m -server -ea -cp a.jar:b --add-opens java.base/java.lang=ALL-UNNAMED --add-modules=x " +
		"-javaagent:a.jar=b -Xshare:off -XX:MaxMetaspaceSize=256m -XX:ReservedCodeCacheSize=64m -XX:-TieredCompilation " +
		"-XX:+UseContainerSupport -XX:+ExitOnOutOfMemoryError -XX:StartFlightRecording:duration=1s"
	t.Chdir(t.TempDir())
	writeFile(t, "options", strings.ReplaceAll(unrelated, " ", "\r\n"))
	for _, options := range []string{unrelated, "@options", "-XX:VMOptionsFile=options"} {
		stdout, stderr := command(t, 0, "run --json "+options+" -Xmx2m list")
		if r := decode(t, stdout); r.Output != listOutput || r.MaxHeap != 2<<20 ||
			strings.Count(stderr, "\n") != 1 || !strings.HasSuffix(stderr, ": "+unrelated+"\n") {
			t.Errorf("%s: got %+v and %q", options, r, stderr)
		}
	}
}

func TestSizesTakesAWholeJavaCommand(t *testing.T) {
	for _, line := range []string{
		"/usr/bin/java -Xmx64m -jar app.jar --port 80 -v", "java -Xmx64m -cp . Main input",
		"-Xmx64m com.example.Main", "-- java -Xmx64m --module=app/app.Main --help",
	} {
		if sizes, stderr := sizesInJSON(t, line); sizes["max_heap"] != 64<<20 || strings.Count(stderr, "\n") != 1 {
			t.Errorf("%s: got %v and %q", line, sizes, stderr)
		}
	}
}

func TestNoHeapFlagIsDroppedInSilence(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "quoted", "'-Dx=y\t -Xmx1g'")
	for line, want := range map[string]string{
		"-XX:+AlwaysPreTouch":      "not supported here",
		"-XX:-UseContainerSupport": "not supported here",
		"-XX:TLABSize=1m":          "not supported here",
		"-XX:MaxGCPauseMillis=200": "tunes another collector",
		"-jar app.jar -Xmx64m":     "a JVM would hand it to the program",
		"@quoted":                  `"-Dx=y\t -Xmx1g" is one argument`,
	} {
		_, stderr := command(t, 0, "sizes "+line)
		requireParts(t, stderr, "Warning: ", want)
	}
}

func TestMistakesInAPastedLineAreStillErrors(t *testing.T) {
	for line, want := range map[string]string{
		"-Dx=y -XX:MaxHeapSise=1g":       "did you mean -XX:MaxHeapSize",
		"-Xsm64m":                        `did you mean "-Xms64m"`,
		"-mx64m":                         `did you mean "-Xmx64m"`,
		"java Xmx64m":                    `did you mean "-Xmx64m"`,
		"-jar app.jar -xmx64m":           `did you mean "-Xmx64m"`,
		"-server -XX:+UseG1GC":           "another collector",
		"-XX:+UseParNewGC":               "another collector",
		"-XX:+UseGCLogFileRotation":      "-Xlog:help",
		"-XX:SoftRefLRUPolicyMSPerMB=-1": "SoftRefLRUPolicyMSPerMB",
		"-XX:NoSuchFlag=1":               "unknown flag",
		"64m":                            "unknown flag",
		"-cp -Xmx64m":                    "-cp needs a value",
		"--add-opens":                    "--add-opens needs a value",
	} {
		_, stderr := command(t, 1, "sizes "+line)
		requireParts(t, stderr, want)
	}
}

func TestTheCommandPicksUpTheVariable(t *testing.T) {
	t.Setenv(flags.Variable, "-Xms8m -Xmx8m '-Dx=a b'")
	sizes, stderr := sizesInJSON(t, "-Xmx16m")
	if sizes["initial_heap"] != 8<<20 || sizes["max_heap"] != 16<<20 ||
		!strings.HasPrefix(stderr, "Picked up SERIALGC_OPTIONS: -Xms8m -Xmx8m '-Dx=a b'\n") {
		t.Errorf("got %v and %q", sizes, stderr)
	}
	_, stderr = command(t, 1, "sizes -Xmx4m")
	requireParts(t, stderr, "the flags include SERIALGC_OPTIONS=")
}

func TestLogWarningsAreThoseThatApply(t *testing.T) {
	_, stderr := command(t, 0, "sizes -Xlog:gc:a.log -Xlog:gc:a.log::filecount=2")
	requireParts(t, stderr, "the output options are ignored")
	if _, stderr := command(t, 0, "sizes -Xlog:safepoint -Xlog:disable"); stderr != "" {
		t.Errorf("a cancelled option gave %q", stderr)
	}
}
