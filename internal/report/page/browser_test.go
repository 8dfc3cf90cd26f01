package page

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
)

func startChromium(t *testing.T) *rod.Browser {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("needs chromium on PATH: %v", err)
	} else if err != nil {
		t.Skipf("needs chromium on PATH: %v", err)
	}
	process := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0)
	process.Set("disable-gpu").Set("disable-quic").Set("disable-component-update") // rod turns off syncing and background traffic
	address, err := process.Launch()
	succeed(t, err)
	t.Cleanup(func() {
		process.Kill()
		process.Cleanup()
	})
	browser := rod.New().ControlURL(address).NoDefaultDevice().Timeout(90 * time.Second)
	succeed(t, browser.Connect())
	return browser
}

// visit opens a page, and returns its tab and a function that lists each script
// error, console message, breach of the content policy and request so far.
func visit(t *testing.T, browser *rod.Browser, p *Page, width int, scheme string) (tab *rod.Page, troubles func() []string) {
	path := filepath.Join(t.TempDir(), "report.html")
	succeed(t, os.WriteFile(path, render(t, p), 0o600))
	address := "file://" + filepath.ToSlash(path)

	var mutex sync.Mutex
	var seen []string
	note := func(trouble string) {
		mutex.Lock()
		defer mutex.Unlock()
		seen = append(seen, trouble)
	}
	tab = browser.MustPage().MustSetViewport(width, 900, 1, false)
	t.Cleanup(tab.MustClose)
	succeed(t, proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}.Call(tab))
	go tab.EachEvent(
		func(e *proto.RuntimeExceptionThrown) { note("exception: " + e.ExceptionDetails.Exception.Description) },
		func(e *proto.RuntimeConsoleAPICalled) { note("console: " + e.Args[0].Value.String()) },
		func(e *proto.LogEntryAdded) { note("log: " + e.Entry.Text) },
		func(e *proto.NetworkRequestWillBeSent) {
			if e.Type != proto.NetworkResourceTypeDocument || e.Request.URL != address {
				note("request: " + e.Request.URL)
			}
		},
	)()
	tab.MustNavigate(address).MustWaitLoad()
	return tab, func() []string {
		mutex.Lock()
		defer mutex.Unlock()
		return seen
	}
}

// countDrawn counts the charts that have marks in a colour of the data.
const countDrawn = `() => {
	const style = getComputedStyle(document.documentElement);
	const marks = ["--young", "--full"].map((name) => style.getPropertyValue(name).trim())
		.flatMap((color) => ['[fill="' + color + '"]', '[stroke="' + color + '"]']).concat('[fill^="rgb("]');
	return [...document.querySelectorAll(".chart svg")].filter((svg) => svg.querySelectorAll(marks).length > 1).length;
}`

// countTooltips points at the first datum of each chart, and counts the tooltips with a figure.
const countTooltips = `() => [...document.querySelectorAll(".chart")].filter((element) => {
	echarts.getInstanceByDom(element).dispatchAction({ type: "showTip", seriesIndex: 0, dataIndex: 0 });
	const text = element.lastElementChild.textContent;
	return element.children.length > 1 && /\d/.test(text) && !/NaN|undefined/.test(text);
}).length`

func TestPageWorksInChromium(t *testing.T) {
	browser := startChromium(t)
	text, err := os.ReadFile("testdata/jdk25-steady.log")
	succeed(t, err)
	detailedLog := string(text)
	const hostile = `</title></script><script>window.hacked=1</script><img src=x onerror="window.hacked=1">'"{a|b} -X<img/src=x>y <!--`

	for _, tc := range []struct {
		name, scheme  string
		width, charts int
		page          *Page
		literals      int
	}{
		{"one log on a desktop", "light", 1280, 9, pageOf(t, detailedLog), 0},
		{"unlike logs on a phone", "dark", 360, 17, pageOf(t, detailedLog, plainLog+plainLog, undecoratedLog), 0},
		{"hostile text", "light", 360, 9, withText(pageOf(t, detailedLog), hostile), 6},
		{"hostile text in a comparison", "dark", 1280, 13, withText(pageOf(t, detailedLog, plainLog), hostile), 32},
	} {
		t.Run(tc.name, func(t *testing.T) {
			tab, troubles := visit(t, browser, tc.page, tc.width, tc.scheme)
			if got := tab.MustEval(countDrawn).Int(); got != tc.charts {
				t.Errorf("%d charts are drawn, not %d", got, tc.charts)
			}
			if got := tab.MustEval(countTooltips).Int(); got != tc.charts {
				t.Errorf("%d charts have a tooltip, not %d", got, tc.charts)
			}
			if got := strings.Count(tab.MustEval(`() => document.body.innerText`).Str(), hostile); got != tc.literals {
				t.Errorf("the hostile text shows %d times, not %d", got, tc.literals)
			}
			if tab.MustEval(`() => "hacked" in window || document.images.length > 0`).Bool() {
				t.Error("text became markup")
			}
			if tab.MustEval(`() => document.documentElement.scrollWidth > innerWidth`).Bool() {
				t.Error("the page scrolls sideways")
			}
			if dark := tab.MustEval(`() => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128`).Bool(); dark != (tc.scheme == "dark") {
				t.Errorf("the background is not %s", tc.scheme)
			}
			if seen := troubles(); len(seen) > 0 {
				t.Errorf("the browser reported %q", seen)
			}
		})
	}
}
