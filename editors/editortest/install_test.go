package editortest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"linecost/internal/testenv"
)

// repository commits the plug-in to a new git repository, in the subfolder that it has here.
func (nv neovim) repository() string {
	git, dir := testenv.Need(nv.t, "git"), filepath.Join(nv.home, "origin")
	if err := os.CopyFS(filepath.Join(dir, "editors", "nvim"), os.DirFS(inRepository("editors/nvim"))); err != nil {
		nv.t.Fatal(err)
	}
	nv.env = append(nv.env, "GIT_CONFIG_GLOBAL="+os.DevNull)
	nv.run(git, "-C", dir, "init", "--quiet")
	nv.run(git, "-C", dir, "add", ".")
	nv.run(git, "-C", dir, "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "--quiet", "-m", "Add the plug-in")
	return dir
}

func TestNeovimInstallLines(t *testing.T) {
	eachNeovim(t, func(t *testing.T, nv neovim) {
		origin := nv.repository()
		// This does with the spec what lazy.nvim does once it has cloned the repository.
		lines := fmt.Sprintf("local spec = %sspec.config({ dir = %q })", snippet(t, "plugin.dir"), origin)
		if nv.version != "0.10" && nv.version != "0.11" {
			const agree = "vim.fn.confirm = function() return 1 end\n"
			lines = agree + strings.Replace(snippet(t, "vim.pack.add"), "GIT_URL", "file://"+origin, 1)
		}
		e := nv.start(lines, "wordfreq.go")
		e.see("Profile this function")

		for name := range strings.FieldsSeq(e.lua("return " + completion("Linecost "))) {
			e.ex("help :Linecost-" + name)
			e.until(`vim.fn.getline(".")`, `\*:Linecost-`+name+`\*`)
		}
		e.ex("help linecost")
		e.see("runs your code under a profiler")
		e.ex("checkhealth linecost")
		e.see("OK the server is running, version ", "!ERROR", "!WARNING")
	})
}

func TestNeovimExplainsABadSetUp(t *testing.T) {
	eachNeovim(t, func(_ *testing.T, nv neovim) {
		e := nv.start(nv.plugin(`{ cmd = "no-such-linecost" }`), "wordfreq.go")
		e.ex("edit wordfreq_test.go")
		e.until(`table.concat(Person.notifications, "\n")`, `^linecost: cannot find no-such-linecost; .* as cmd$`)
		e.ex("checkhealth linecost")
		e.see("ERROR cannot find no-such-linecost")

		for options, answer := range map[string]string{
			`{ command = "x" }`:              "there is no option command; there are cmd, settings, signs",
			`{ cmd = {} }`:                   "cmd must be",
			`{ signs = { missed = "no!" } }`: "signs.missed must be one or two cells wide",
		} {
			e.until(`select(2, pcall(require("linecost").setup, `+options+`))`, answer)
		}
	})
}
