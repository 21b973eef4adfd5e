-- A user's own set-up: gopls, with its inlay hints and code lenses showing.
vim.o.number = true
vim.o.signcolumn = "yes"
vim.o.swapfile = false
vim.o.tabstop = 4
vim.o.wrap = false

Gopls = {
  name = "gopls",
  cmd = { "gopls" },
  root_dir = vim.fn.getcwd(),
  settings = { gopls = { hints = { assignVariableTypes = true }, codelenses = { test = true } } },
  on_attach = function(_, bufnr)
    vim.lsp.inlay_hint.enable(true, { bufnr = bufnr })
    if vim.lsp.codelens.enable then
      vim.lsp.codelens.enable(true, { bufnr = bufnr })
    else
      vim.lsp.codelens.refresh({ bufnr = bufnr })
    end
  end,
}
vim.api.nvim_create_autocmd("FileType", {
  pattern = "go",
  callback = function()
    vim.lsp.start(Gopls)
  end,
})
