-- :checkhealth linecost
local buffers = require("linecost.buffers")
local client = require("linecost.client")
local config = require("linecost.config")

local M = {}

local patience_ms = 20000

local function check_server()
  local program = config.current.cmd[1]
  if not client.installed() then
    return vim.health.error("cannot find " .. program, "Install linecost, or give its path as `cmd` in setup().")
  end
  vim.health.ok("found " .. vim.fn.exepath(program))
  client.start()
  vim.wait(patience_ms, function()
    return client.id() ~= nil or client.failed
  end)
  if not client.id() then
    local log = vim.fs.joinpath(vim.fn.stdpath("log") --[[@as string]], "lsp.log")
    return vim.health.error(table.concat(config.current.cmd, " ") .. " does not answer", "See " .. log)
  end
  vim.health.ok("the server is running, version " .. (client.version or "unknown"))
  vim.health.info("`linecost doctor` in a terminal checks the settings and each language's tools")
end

local function check_gutter()
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    if vim.wo[window].signcolumn == "no" and buffers.is_saved_file(vim.api.nvim_win_get_buf(window)) then
      return vim.health.warn("'signcolumn' is off, which hides coverage", "Set it to auto or yes.")
    end
  end
end

function M.check()
  vim.health.start("linecost")
  if vim.fn.exists(":Linecost") ~= 2 then
    return vim.health.error("setup() has not been called", 'Add `require("linecost").setup()` to init.lua.')
  end
  check_server()
  check_gutter()
end

return M
