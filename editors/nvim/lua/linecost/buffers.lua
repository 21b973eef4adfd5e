-- Which buffers the server hears about.
local client = require("linecost.client")

local M = {}

local filetypes = {
  "go",
  "bzl",
  "starlark",
  "tiltfile",
  "rust",
  "c",
  "cpp",
  "python",
  "javascript",
  "javascriptreact",
  "typescript",
  "typescriptreact",
}
-- Neovim 0.10 gives a Tiltfile no type. Saving linecost.toml must reach the server.
local names = { "Tiltfile", "linecost.toml" }

-- Anything larger is a log or data, and not worth sending on the off chance.
local largest_probe_bytes = 1024 * 1024

---@param bufnr integer
---@return boolean
function M.is_saved_file(bufnr)
  return vim.api.nvim_buf_is_loaded(bufnr)
    and vim.bo[bufnr].buftype == ""
    and vim.fn.filereadable(vim.api.nvim_buf_get_name(bufnr)) == 1
end

---@param bufnr integer
---@return boolean
function M.is_known_language(bufnr)
  local filetype = vim.bo[bufnr].filetype:match("^[^.]*")
  return vim.list_contains(filetypes, filetype)
    or vim.list_contains(names, vim.fs.basename(vim.api.nvim_buf_get_name(bufnr)))
end

---@param windows integer[]
---@return integer[] bufnrs The saved files in those windows, each once.
function M.files_in(windows)
  local found = {}
  for _, window in ipairs(windows) do
    local bufnr = vim.api.nvim_win_get_buf(window)
    if M.is_saved_file(bufnr) and not vim.list_contains(found, bufnr) then
      table.insert(found, bufnr)
    end
  end
  return found
end

---The file whose workspace a command means, even from the quickfix list or the output.
---@return integer? bufnr
function M.context()
  local previous = vim.fn.win_getid(vim.fn.winnr("#"))
  return M.files_in(vim.list_extend({ 0, previous }, vim.api.nvim_tabpage_list_wins(0)))[1]
end

---@return string? uri
function M.context_uri()
  local bufnr = M.context()
  return bufnr and vim.uri_from_bufnr(bufnr)
end

---@param bufnr integer
function M.attach(bufnr)
  local id = client.id()
  if id and M.is_saved_file(bufnr) and not client.is_attached(bufnr) then
    vim.lsp.buf_attach_client(bufnr, id)
  end
end

---Attaches a file of some other language if the server has anything for it. The file is
---opened only for the question, since attaching sets off the user's LspAttach mappings.
---@param bufnr integer
function M.attach_if_wanted(bufnr)
  if vim.api.nvim_buf_get_offset(bufnr, vim.api.nvim_buf_line_count(bufnr)) > largest_probe_bytes then
    return
  end
  local uri = vim.uri_from_bufnr(bufnr)
  local text = table.concat(vim.api.nvim_buf_get_lines(bufnr, 0, -1, true), "\n") .. "\n"
  client.notify("textDocument/didOpen", {
    textDocument = { uri = uri, languageId = vim.bo[bufnr].filetype, version = 0, text = text },
  })
  client.request("linecost/annotations", { textDocument = { uri = uri } }, function(_, answer)
    if answer and #answer.lines + #answer.modes > 0 then
      M.attach(bufnr)
    end
  end)
  client.notify("textDocument/didClose", { textDocument = { uri = uri } })
end

return M
