-- What the status line says: the run under way, or else the session shown.
local message = require("linecost.message")
local view = require("linecost.view")

local M = {}

---@type { token: lsp.ProgressToken, title: string, step: string? }[] Oldest first.
local runs = {}

---@param token lsp.ProgressToken
---@param value { kind: string, title: string?, message: string? }
function M.on_progress(token, value)
  if value.kind == "begin" then
    table.insert(runs, { token = token, title = value.title })
  end
  for i, run in ipairs(runs) do
    if run.token == token and value.kind == "end" then
      table.remove(runs, i)
    elseif run.token == token then
      run.step = value.message
    end
  end
  vim.cmd.redrawstatus({ bang = true })
end

function M.forget_runs()
  runs = {}
  vim.cmd.redrawstatus({ bang = true })
end

---@param bufnr integer
---@return string
function M.text(bufnr)
  local run, shown = runs[1], view.of(bufnr).listing.shown
  local text = ""
  if run then
    text = run.step and (run.title .. ": " .. run.step) or (run.title .. "…")
  elseif shown then
    text = #shown.metrics > 1 and ("%s [%s]"):format(shown.label, shown.metric) or shown.label
  end
  return message.printable(text)
end

return M
