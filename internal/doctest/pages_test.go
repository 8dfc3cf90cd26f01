package doctest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/serialgc/serialgc"

var checkout, _ = filepath.Abs("../..")

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	succeed(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o755))
}

// output runs a program that must succeed, and returns its stdout.
func output(t *testing.T, dir string, args ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds programs, which a race or emulated run would only build again")
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", strings.Join(args, " "), err, stdout, &stderr)
	}
	return string(stdout)
}

// need skips the test without a program, or fails it under CI.
func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

// pages returns the paths of the Markdown pages within the checkout.
func pages(t *testing.T) []string {
	entries, err := os.ReadDir(filepath.Join(checkout, "docs"))
	succeed(t, err)
	paths := []string{"README.md"}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".md") {
			paths = append(paths, "docs/"+entry.Name())
		}
	}
	return paths
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(filepath.Join(checkout, path))
	succeed(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

var fenced = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

// blocks returns a page's code in one language.
func blocks(t *testing.T, page, language string) (code []string) {
	for _, match := range fenced.FindAllStringSubmatch(read(t, page), -1) {
		if match[1] == language {
			code = append(code, match[2])
		}
	}
	return code
}

func TestEveryBlockIsInALanguageThatIsTested(t *testing.T) {
	for _, page := range pages(t) {
		for _, match := range fenced.FindAllStringSubmatch(read(t, page), -1) {
			if !slices.Contains([]string{"", "go", "sh", "console", "scheme"}, match[1]) {
				t.Errorf("%s has a block of %s, which nothing runs", page, match[1])
			}
		}
	}
}

var (
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
	codeSpan    = regexp.MustCompile("`[^`]*`")
)

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		prose := codeSpan.ReplaceAllString(fenced.ReplaceAllString(read(t, page), ""), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(filepath.Join(checkout, target)); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(read(t, target), -1), func(h []string) bool {
				return anchor == strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-")
			}) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}
