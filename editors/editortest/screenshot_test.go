//go:build screenshot

package editortest

import (
	"flag"
	"fmt"
	"html"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"linecost/internal/testenv"
)

var screenshot = flag.String("screenshot", "neovim.png", "write a picture of Neovim to this `file`")

const pictureColumns, pictureRows = 100, 19

// TestScreenshot is what editors/nvim/scripts/screenshot.sh runs.
func TestScreenshot(t *testing.T) {
	nv := neovim{sandbox: newSandbox(t), program: testenv.Need(t, "nvim")}
	nv.write("linecost.toml", "")
	nv.configure(nv.plugin("") + `
		Gopls.settings.gopls.hints = nil
		vim.o.termguicolors, vim.o.background, vim.o.cmdheight, vim.o.scrolloff = true, "dark", 0, 0`)
	term := nv.inTerminal(pictureColumns, pictureRows, nv.program, "wordfreq.go")
	term.see("package wordfreq")
	term.enter(":19")
	term.enter(":Linecost run coverage")
	term.see("% covered")
	term.enter(":Linecost run")
	term.enter(":normal! 18Gzt25G")
	term.see(compileRow, "^✗", `^wordfreq.go .*\[time\]`, "!"+regexp.QuoteMeta(nv.home))

	page := filepath.Join(nv.home, "screen.html")
	testenv.WriteFile(t, page, screenAsHTML(term.tmux("capture-pane", "-p", "-e", "-N")))
	nv.run(testenv.Need(t, "chromium"), "--headless", "--no-sandbox", "--disable-gpu", "--disable-lcd-text", "--hide-scrollbars",
		"--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir="+filepath.Join(nv.home, "chromium"),
		fmt.Sprintf("--window-size=%d,%d", pictureColumns*9+24, pictureRows*19+24), "--screenshot="+*screenshot, "file://"+page)
}

// graphics matches one attribute of an SGR sequence, with a true colour's components.
var graphics = regexp.MustCompile(`([345]8);2;(\d+;\d+;\d+)|\d+(?::\d+)?`)

// screenAsHTML lays out what tmux captured, a box for each cell so that no glyph shifts its row.
func screenAsHTML(capture string) string {
	var page strings.Builder
	page.WriteString(`<!doctype html><meta charset="utf-8"><style>
		body { margin: 12px; background: #14161b; color: #e0e2ea; font: 15px/19px "DejaVu Sans Mono"; white-space: pre }
		span { display: inline-block; width: 9px; height: 19px; vertical-align: top }</style>`)
	var foreground, background string
	for _, token := range regexp.MustCompile(`(?s)\x1b\[[\d;:]*m|.`).FindAllString(capture, -1) {
		switch {
		case token == "\n":
			page.WriteString(token)
		case token[0] != '\x1b':
			fmt.Fprintf(&page, `<span style="color:%s;background:%s">%s</span>`, foreground, background, html.EscapeString(token))
		default:
			for _, attribute := range graphics.FindAllStringSubmatch(token, -1) {
				colour := "rgb(" + strings.ReplaceAll(attribute[2], ";", ",") + ")"
				switch {
				case attribute[1] == "38":
					foreground = colour
				case attribute[1] == "48":
					background = colour
				case attribute[0] == "39":
					foreground = ""
				case attribute[0] == "49":
					background = ""
				case attribute[0] == "0":
					foreground, background = "", ""
				}
			}
		}
	}
	return page.String()
}
