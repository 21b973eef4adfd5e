package editortest

import "testing"

func TestNeovimStaysOutOfTheWay(t *testing.T) {
	eachNeovim(t, func(_ *testing.T, nv neovim) {
		e := nv.profileTop()
		// Requests that other plug-ins build without naming an encoding use the first client's.
		e.until(`vim.lsp.get_clients({ name = "linecost" })[1].offset_encoding`, "^utf-16$")
		e.until(`vim.fn.maparg("K", "n")`, ".")

		e.ex("diffthis")
		e.see(compileRow, "!Profile this function")
		e.ex("diffoff")
		e.see("Profile this function")

		e.lua(`vim.fn.writefile({ "int main(void) {}" }, "a.c")`)
		e.ex("edit a.c")
		e.until(`#vim.lsp.get_clients({ name = "linecost", bufnr = 0 })`, "^1$")
		e.until(`"[" .. vim.fn.maparg("K", "n") .. "]"`, `^\[\]$`)
	})
}
