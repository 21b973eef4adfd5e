-- The one LSP client, which serves every language and workspace. The differences
-- between the LSP APIs of Neovim's versions end here.
local config = require("linecost.config")
local message = require("linecost.message")

local M = {}

local has_0_11 = vim.fn.has("nvim-0.11") == 1

---@class linecost.Listener
---@field handlers table<string, lsp.Handler>
---@field on_ready fun(client_id: integer)
---@field on_exit fun()

---@type linecost.Listener
local listener
---@type integer? Set from the start of the server to its end.
local client_id
---@type vim.lsp.Client? Set once the server has answered `initialize`.
local ready
---@type fun()[]
local waiting = {}

---@type string? The running server's version.
M.version = nil
---Whether the server could not start, or crashed. Only a command then tries again.
M.failed = false

---@param name "request"|"notify"|"stop"
---@param client vim.lsp.Client
local function call(name, client, ...)
  local method = client[name] --[[@as function]]
  if has_0_11 then
    return method(client, ...)
  end
  return method(...)
end

---@param client vim.lsp.Client
---@param result lsp.InitializeResult
local function on_init(client, result)
  -- Neovim's own lenses race between two servers, and gopls's can lose. Ours are drawn by lenses.lua.
  client.server_capabilities.codeLensProvider = nil
  if not has_0_11 then
    -- 0.10 shows one server's hover, and an empty answer as "No information available".
    client.server_capabilities.hoverProvider = nil
  end
  client_id = client.id
  -- Neovim opens the attached buffers after this callback, so one attached now would open twice.
  vim.schedule(function()
    if client_id ~= client.id then
      return
    end
    ready, M.version, M.failed = client, vim.tbl_get(result, "serverInfo", "version"), false
    listener.on_ready(client.id)
    while #waiting > 0 do
      table.remove(waiting, 1)()
    end
  end)
end

---Neovim maps K to hover for any server that has it, but ours is no stand-in for a manual page.
---A server that attaches later gets the mapping again.
---@param client vim.lsp.Client
---@param bufnr integer
local function give_back_keyword_lookup(client, bufnr)
  local others = vim.tbl_filter(function(other)
    return other.id ~= client.id
  end, vim.lsp.get_clients({ bufnr = bufnr, method = "textDocument/hover" }))
  for _, map in ipairs(#others == 0 and vim.api.nvim_buf_get_keymap(bufnr, "n") or {}) do
    if map.lhs == "K" and map.desc == "vim.lsp.buf.hover()" then
      vim.keymap.del("n", "K", { buffer = bufnr })
    end
  end
end

local function forget()
  client_id, ready, waiting, M.version = nil, nil, {}, nil
  listener.on_exit()
end

---@return vim.lsp.ClientConfig
local function client_config()
  local capabilities = vim.lsp.protocol.make_client_capabilities()
  capabilities.experimental = { linecost = { gutters = true, hints = true, lists = true } }
  -- Most servers use this, and a buffer whose clients differ trips up other plug-ins' requests.
  capabilities.general = { positionEncodings = { "utf-16" } }
  -- Neovim leaves Markdown's escapes on the screen.
  capabilities.textDocument.hover.contentFormat = { "plaintext" }
  -- didChangeResults says the same, and Neovim would redraw every server's lenses.
  capabilities.workspace.codeLens = nil
  local settings = config.current.settings
  return {
    name = "linecost",
    cmd = config.current.cmd,
    -- The server looks for .git from each file. This stands in for the terminal's starting folder.
    root_dir = vim.fn.getcwd(),
    capabilities = capabilities,
    settings = next(settings) and { linecost = settings } or nil,
    handlers = listener.handlers,
    on_init = on_init,
    on_attach = give_back_keyword_lookup,
    on_exit = vim.schedule_wrap(function(_, _, id)
      if id == client_id then
        M.failed = true
        forget()
      end
    end),
  }
end

---@return boolean
function M.installed()
  return vim.fn.executable(config.current.cmd[1]) == 1
end

---Starts the server, unless it is running.
function M.start()
  if client_id then
    return
  elseif not M.installed() then
    message.error(("cannot find %s; install it, or give its path as cmd"):format(config.current.cmd[1]))
  elseif has_0_11 then
    client_id = vim.lsp.start(client_config(), { attach = false })
  else
    client_id = vim.lsp.start_client(client_config()) ---@diagnostic disable-line: deprecated
  end
  M.failed = client_id == nil
end

---Stops any server, and says who hears from the next one.
---@param new_listener linecost.Listener
function M.reset(new_listener)
  local old = client_id and vim.lsp.get_client_by_id(client_id)
  listener, M.failed = new_listener, false
  if old then
    call("stop", old)
    forget()
  end
end

---Calls back once the server is ready, starting it if need be.
---@param callback fun()
function M.when_ready(callback)
  if ready then
    return callback()
  end
  M.start()
  if client_id then
    table.insert(waiting, callback)
  end
end

---@return integer? id Nil until the server is ready.
function M.id()
  return ready and ready.id
end

---@param bufnr integer
---@return boolean
function M.is_attached(bufnr)
  return ready ~= nil and vim.lsp.buf_is_attached(bufnr, ready.id)
end

---@param method string
---@param params table
function M.notify(method, params)
  if ready then
    call("notify", ready, method, params)
  end
end

---Neovim first sends the unsent edits of every buffer, so a run sees them all.
---@param method string
---@param params table
---@param callback fun(err: lsp.ResponseError?, result: any)
function M.request(method, params, callback)
  local asked = ready
  if asked then
    call("request", asked, method, next(params) and params or vim.empty_dict(), function(err, result)
      if ready == asked then
        callback(err, result)
      end
    end)
  end
end

---A request on the user's behalf: if it fails, they are told why.
---@param method string
---@param params table
---@param callback? fun(result: any)
function M.ask(method, params, callback)
  M.request(method, params, function(err, result)
    if err then
      message.error(err.message)
    elseif callback then
      callback(result)
    end
  end)
end

---@param command string
---@return boolean
function M.offers(command)
  local commands = ready and vim.tbl_get(ready.server_capabilities, "executeCommandProvider", "commands")
  return vim.list_contains(commands or {}, command)
end

---@param command string
---@param argument table?
---@param callback? fun(result: any)
function M.execute(command, argument, callback)
  M.ask("workspace/executeCommand", { command = command, arguments = { argument } }, callback)
end

return M
