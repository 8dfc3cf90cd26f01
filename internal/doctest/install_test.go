//go:build unix

package doctest

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const installPage = "docs/install.md"

var download = flag.Bool("download", false, "follow "+installPage+", which downloads modules through the configured proxy")

// becomeNewUser gives the test an empty module cache, no git settings and no C
// compiler, and returns a repository that holds the checkout as it is now.
func becomeNewUser(t *testing.T) (repository string) {
	home := t.TempDir()
	// Only the library itself may come from git, and only from a local repository.
	proxy := strings.TrimSuffix(strings.TrimSpace(output(t, checkout, "go", "env", "GOPROXY")), ",direct")
	for name, value := range map[string]string{
		"GOPROXY": proxy, "GIT_ALLOW_PROTOCOL": "file", "GIT_CONFIG_GLOBAL": filepath.Join(home, "gitconfig"),
		"GOMODCACHE": filepath.Join(home, "modules"), "GOBIN": filepath.Join(home, "bin"), "CGO_ENABLED": "0",
		"GOFLAGS": "-modcacherw -trimpath", // the cache can be removed, and its path does not defeat the build cache
		"PATH":    filepath.Join(home, "bin") + ":" + os.Getenv("PATH"),
	} {
		t.Setenv(name, value)
	}
	repository = filepath.Join(home, "serialgc")
	output(t, home, "git", "init", "-b", "main", repository)
	output(t, repository, "git", "--work-tree", checkout, "add", "--all")
	output(t, repository, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Snapshot")
	output(t, repository, "git", "checkout", ".")
	return repository
}

func TestNewUserCanFollowTheInstallPage(t *testing.T) {
	if !*download {
		t.Skip("give -download to fetch the dependencies into an empty module cache")
	}
	repository := becomeNewUser(t)
	scripts := blocks(t, installPage, "sh")
	if len(scripts) != 4 {
		t.Fatalf("the page has %d scripts, and this test knows 4", len(scripts))
	}
	installFromCheckout, requireFromCheckout, fromGit, release := scripts[0], scripts[1], scripts[2], scripts[3]
	follow := func(dir, script string, parts ...string) {
		t.Helper()
		got := output(t, dir, "bash", "-ec", strings.ReplaceAll(script, "/path/to/serialgc", repository))
		for _, part := range parts {
			if !strings.Contains(got, part) {
				t.Errorf("%s\nprinted no %q:\n%s", script, part, got)
			}
		}
	}
	newProject := func() string {
		dir := t.TempDir()
		write(t, dir, "main.go", readmeProgram(t))
		return dir
	}

	library, command, _ := strings.Cut(fromGit, "go install")
	follow(newProject(), library, readmeOutput)
	requireSmallDownload(t)
	settings, _, _ := strings.Cut(fromGit, "\n\n")
	follow(t.TempDir(), settings+"\ngo install"+command, "serialgc v0.0.0-")

	follow(repository, installFromCheckout, "serialgc v0.0.0-")
	follow(newProject(), requireFromCheckout, readmeOutput)
	follow(repository, release, ": OK", "serialgc v0.1.0 ")
	follow(repository, "cd dist/*/*/ && ls . completions && grep ======== THIRD_PARTY_NOTICES",
		"LICENSE", "serialgc.bash", "_serialgc", "serialgc.fish", "Go go1.", "ECharts: NOTICE", "ECharts: LICENSE-d3", "spf13/cobra")
}

// requireSmallDownload checks what the module cache holds for a user of the library alone.
func requireSmallDownload(t *testing.T) {
	const largestModule = 2 << 20
	downloads := filepath.Join(os.Getenv("GOMODCACHE"), "cache", "download")
	var modules []string
	for path := range strings.FieldsSeq(output(t, downloads, "find", ".", "-name", "*.zip")) {
		name, _, _ := strings.Cut(strings.TrimPrefix(path, "./"), "/@v/")
		info, err := os.Stat(filepath.Join(downloads, path))
		succeed(t, err)
		t.Logf("downloaded %s: %d bytes", name, info.Size())
		if modules = append(modules, name); name == module && info.Size() > largestModule {
			t.Errorf("the module's zip has %d bytes, over %d", info.Size(), largestModule)
		}
	}
	if slices.Sort(modules); !slices.Equal(modules, []string{module, "golang.org/x/sys"}) {
		t.Errorf("a user of the library downloads %q", modules)
	}
}
