-- Parses and completes :Linecost.
local buffers = require("linecost.buffers")
local client = require("linecost.client")
local message = require("linecost.message")
local subcommands = require("linecost.subcommands")
local view = require("linecost.view")

local M = {}

---@return string[]
local function names()
  return vim.fn.sort(vim.tbl_keys(subcommands))
end

---@param words string[]
function M.run(words)
  local name, args = words[1] or "lens", vim.list_slice(words, 2)
  local subcommand, bufnr = subcommands[name], vim.api.nvim_get_current_buf()
  if not subcommand then
    return message.error(("there is no command %s; there are %s"):format(name, table.concat(names(), ", ")))
  elseif #args > (subcommand.most or (subcommand.usage and 1 or 0)) then
    return message.error(vim.trim(("usage: :Linecost %s %s"):format(name, subcommand.usage or "")))
  elseif subcommand.needs == "file" and not buffers.is_saved_file(bufnr) then
    return message.error("this buffer is not a saved file")
  end
  local call = { args = args, uri = buffers.context_uri(), bufnr = bufnr, line = vim.fn.line(".") - 1 }
  if subcommand.needs == "nothing" then
    return subcommand.run(call)
  end
  client.when_ready(function()
    if subcommand.needs == "file" then
      buffers.attach(bufnr)
    end
    subcommand.run(call)
  end)
end

---@param typed string The word being completed.
---@param line string
---@param column integer
---@return string[]
function M.complete(typed, line, column)
  -- The command may be shortened, or follow a modifier such as :silent.
  local name, earlier = line:sub(1, column - #typed):match("^.-%f[%a]Li?%a*%s+(%S*)%s*(.*)$")
  local subcommand, candidates = subcommands[name], {}
  if name == "" then
    candidates = names()
  elseif subcommand and subcommand.complete and earlier == "" then
    candidates = subcommand.complete(view.of(buffers.context()), typed)
  end
  -- Neovim has matched file names already, and has expanded ~ and wildcards in them.
  return name == "import" and candidates
    or vim.tbl_filter(function(candidate)
      return vim.startswith(candidate, typed)
    end, candidates)
end

return M
