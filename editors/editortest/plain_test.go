package editortest

import "testing"

func TestNeovimOverPlainLSP(t *testing.T) {
	// Neovim draws only the first server's hints to arrive, as the docs warn.
	const withoutGoplsHints = `Gopls.on_init = function(client) client.server_capabilities.inlayHintProvider = nil end
`
	eachNeovim(t, func(_ *testing.T, nv neovim) {
		e := nv.start(withoutGoplsHints+snippet(nv.t, "vim.lsp.start"), "wordfreq.go")
		e.until(`#vim.lsp.get_clients({ bufnr = 0 })`, "^2$")
		e.see(`Profile this function`, "!"+timing)

		e.goTo("func Top")
		e.lua(`vim.lsp.codelens.run()`)
		e.pick("Profile this function")
		e.see(` 25 +`+compileRow, ` 28 +`+countRow, ` 21 +return nil, errors.New\(.*\)$`, `via TestTop`)
	})
}
