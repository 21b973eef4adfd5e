-- Shows what each line cost. The server decides what to show; this draws it.
local M = {}

-- Plug-in managers index only the help at a repository's top, and this is in a subfolder.
local function index_help()
  local doc = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h") .. "/doc"
  if vim.fn.getftime(doc .. "/tags") < vim.fn.getftime(doc .. "/linecost.txt") and vim.fn.filewritable(doc) == 2 then
    vim.cmd.helptags(vim.fn.fnameescape(doc))
  end
end

---Defines :Linecost and starts drawing. Calling it again restarts the server with the new options.
---@param options? linecost.Options
function M.setup(options)
  assert(vim.fn.has("nvim-0.10") == 1, "linecost needs Neovim 0.10 or later")
  require("linecost.config").set(options or {})
  require("linecost.marks").define_highlights()
  local command = require("linecost.command")
  vim.api.nvim_create_user_command("Linecost", function(call)
    command.run(call.fargs)
  end, { nargs = "*", complete = command.complete, desc = "Profile code, and show each line's cost" })
  index_help()
  require("linecost.events").connect()
end

---The run under way, or else the session shown for the current buffer, or else "".
---@return string
function M.status()
  return require("linecost.status").text(vim.api.nvim_get_current_buf())
end

---status(), with each % doubled for a place that reads the text as 'statusline' items.
---@return string
function M.statusline()
  return (M.status():gsub("%%", "%%%%"))
end

return M
