-- Connects what happens in Neovim and in the server to what is drawn.
local buffers = require("linecost.buffers")
local client = require("linecost.client")
local marks = require("linecost.marks")
local output = require("linecost.output")
local status = require("linecost.status")
local view = require("linecost.view")

local M = {}

local levels = { vim.log.levels.ERROR, vim.log.levels.WARN }

---@type table<string, lsp.Handler>
local handlers = {
  ["linecost/didChangeResults"] = view.refresh_visible,
  ["linecost/runOutput"] = function(_, params)
    output.append(params.runId, params.text)
  end,
  ["linecost/didFinishRun"] = function(_, params)
    output.append(params.runId, ("\n[%s] %s"):format(params.status, params.message))
  end,
  -- The server's messages name it already, and Neovim would do so again.
  ["window/showMessage"] = function(_, params)
    vim.notify(params.message, levels[params.type] or vim.log.levels.INFO)
  end,
}

---@param client_id integer
local function adopt_server(client_id)
  marks.hide_hint_signs(client_id)
  -- Hidden buffers too, because a run takes in their unsaved text.
  for _, bufnr in ipairs(vim.api.nvim_list_bufs()) do
    if buffers.is_saved_file(bufnr) and buffers.is_known_language(bufnr) then
      buffers.attach(bufnr)
    end
  end
  view.refresh_visible()
end

local function forget_server()
  view.forget_all()
  status.forget_runs()
  output.forget_run()
end

---@param bufnr integer
local function consider(bufnr)
  if not buffers.is_saved_file(bufnr) then
    return
  elseif client.id() then
    view.refresh(bufnr)
  elseif not client.failed and (client.installed() or buffers.is_known_language(bufnr)) then
    client.start()
  end
end

---@param data { method: string, params: table }
local function on_sent(data)
  if data.method ~= "textDocument/didOpen" and data.method ~= "textDocument/didChange" then
    return
  end
  for _, bufnr in ipairs(vim.api.nvim_list_bufs()) do
    if client.is_attached(bufnr) and vim.uri_from_bufnr(bufnr) == data.params.textDocument.uri then
      view.redraw(bufnr)
    end
  end
end

local function redraw_tab()
  for _, bufnr in ipairs(buffers.files_in(vim.api.nvim_tabpage_list_wins(0))) do
    view.redraw(bufnr)
  end
end

---Replaces any earlier server and autocommands.
function M.connect()
  client.reset({ handlers = handlers, on_ready = adopt_server, on_exit = forget_server })

  local group = vim.api.nvim_create_augroup("linecost", {})
  ---@param events string|string[]
  ---@param callback fun(event: { buf: integer, data: any })
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, {
      group = group,
      callback = function(event)
        local id = type(event.data) == "table" and event.data.client_id
        if not id or id == client.id() then
          callback(event)
        end
      end,
    })
  end
  on({ "FileType", "BufWinEnter", "BufWritePost" }, function(event)
    consider(event.buf)
  end)
  -- Following didChange, and not each key, gives Neovim's own debouncing.
  on("LspNotify", function(event)
    on_sent(event.data)
  end)
  on("LspProgress", function(event)
    status.on_progress(event.data.params.token, event.data.params.value)
  end)
  on({ "LspDetach", "BufUnload" }, function(event)
    view.forget(event.buf)
  end)
  on("WinResized", redraw_tab)
  vim.api.nvim_create_autocmd("OptionSet", { group = group, pattern = "diff", callback = redraw_tab })
  on("ColorScheme", marks.define_highlights)

  for _, bufnr in ipairs(vim.api.nvim_list_bufs()) do
    consider(bufnr)
  end
end

return M
