-- Keeps what each buffer shows in step with the server.
local buffers = require("linecost.buffers")
local client = require("linecost.client")
local lenses = require("linecost.lenses")
local marks = require("linecost.marks")

local M = {}

---@class linecost.Session
---@field id string
---@field name? string
---@field created? string
---@field mode string
---@field status string
---@field target string
---@field function? string
---@field via string

---@class linecost.Shown
---@field session string
---@field label string
---@field metric string
---@field metrics string[]

---@class linecost.Listing
---@field sessions linecost.Session[]
---@field shown? linecost.Shown
---@field costs? linecost.Shown

---@class linecost.View
---@field modes string[] What can run on the file.
---@field listing linecost.Listing The sessions of its workspace.
---@field asked table<string, integer> How often each method was asked, to tell the newest answer.

---@type table<integer, linecost.View>
local views = {}

---@param bufnr integer?
---@return linecost.View
function M.of(bufnr)
  return views[bufnr] or { modes = {}, listing = { sessions = {} }, asked = {} }
end

---Passes on only the newest question's answer, since the server answers out of order.
---@param bufnr integer
---@param method string
---@param params table
---@param callback fun(answer: any, view: linecost.View)
local function fetch(bufnr, method, params, callback)
  local view = M.of(bufnr)
  local turn = (view.asked[method] or 0) + 1
  views[bufnr], view.asked[method] = view, turn
  client.request(method, params, function(_, answer)
    if answer and views[bufnr] == view and view.asked[method] == turn and buffers.is_saved_file(bufnr) then
      callback(answer, view)
    end
  end)
end

---@param bufnr integer
---@param version integer
---@return boolean
local function is_version(bufnr, version)
  local current = vim.lsp.util.buf_versions[bufnr]
  -- Neovim 0.10 goes back to 0 when another server attaches, and does not tell ours.
  return version == current or current == 0
end

---Asks for a buffer's annotations and lenses, and draws them if its text is still the same.
---@param bufnr integer
function M.redraw(bufnr)
  if not client.is_attached(bufnr) then
    return
  end
  local params, tick = { textDocument = { uri = vim.uri_from_bufnr(bufnr) } }, vim.b[bufnr].changedtick
  local function unchanged()
    return client.is_attached(bufnr) and vim.b[bufnr].changedtick == tick
  end
  fetch(bufnr, "linecost/annotations", params, function(answer, view)
    if unchanged() and is_version(bufnr, answer.version) then
      view.modes = answer.modes
      marks.draw(bufnr, answer.lines)
    end
  end)
  fetch(bufnr, "textDocument/codeLens", params, function(answer)
    if unchanged() then
      lenses.draw(bufnr, answer)
    end
  end)
end

---Brings a saved file wholly up to date, attaching it if it should be.
---@param bufnr integer
function M.refresh(bufnr)
  if client.is_attached(bufnr) then
    M.redraw(bufnr)
  elseif buffers.is_known_language(bufnr) then
    buffers.attach(bufnr)
  end
  fetch(bufnr, "linecost/sessions", { uri = vim.uri_from_bufnr(bufnr) }, function(listing, view)
    view.listing = listing
    vim.cmd.redrawstatus({ bang = true })
    if listing.shown and not client.is_attached(bufnr) then
      buffers.attach_if_wanted(bufnr)
    end
  end)
end

---The others are refreshed when they come into a window.
function M.refresh_visible()
  for _, bufnr in ipairs(buffers.files_in(vim.api.nvim_list_wins())) do
    M.refresh(bufnr)
  end
end

---@param bufnr integer
function M.forget(bufnr)
  views[bufnr] = nil
  if vim.api.nvim_buf_is_loaded(bufnr) then
    marks.draw(bufnr, {})
    lenses.draw(bufnr, {})
  end
end

function M.forget_all()
  for bufnr in pairs(views) do
    M.forget(bufnr)
  end
end

return M
