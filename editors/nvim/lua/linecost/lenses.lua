-- Draws and runs linecost's lenses, apart from Neovim's own.
local client = require("linecost.client")
local marks = require("linecost.marks")
local message = require("linecost.message")

local M = {}

local namespace = vim.api.nvim_create_namespace("linecost.lenses")

-- These lenses report a result or a run, where the others only offer one.
local reporting = { ["linecost.rerun"] = true, ["linecost.cancel"] = true }

local separator = " │ "
-- The sign column may be about to open.
local sign_column_width = 2

---@param lenses lsp.CodeLens[]
---@return table<integer, lsp.Command[]> rows By line, from 0.
local function rows_of(lenses)
  local rows = {}
  for _, lens in ipairs(lenses) do
    local line = lens.range.start.line
    rows[line] = rows[line] or {}
    table.insert(rows[line], lens.command)
  end
  return rows
end

---@param bufnr integer
---@return number cells The room for text in the buffer's narrowest window.
local function room_in(bufnr)
  local room = math.huge
  for _, window in ipairs(vim.fn.win_findbuf(bufnr)) do
    local info = vim.fn.getwininfo(window)[1]
    room = math.min(room, info.width - info.textoff - sign_column_width)
  end
  return room
end

---Breaks a row between lenses, since Neovim cuts a virtual line at the window's edge.
---@param commands lsp.Command[]
---@param indent string
---@param room number
---@return string[][][] virtual_lines
local function lay_out(commands, indent, room)
  local lines, used = {}, 0
  for i, command in ipairs(commands) do
    local lead = separator
    if i == 1 or used + vim.fn.strdisplaywidth(separator .. command.title) > room then
      lead, used = indent, 0
      table.insert(lines, {})
    end
    used = used + vim.fn.strdisplaywidth(lead .. command.title)
    local group = reporting[command.command] and "LinecostLensResult" or "LinecostLens"
    vim.list_extend(lines[#lines], { { lead, "LinecostLens" }, { command.title, group } })
  end
  return lines
end

---@param bufnr integer
---@param lenses lsp.CodeLens[]
function M.draw(bufnr, lenses)
  vim.api.nvim_buf_clear_namespace(bufnr, namespace, 0, -1)
  -- Rows on one side only would push a diff's two sides apart.
  for _, window in ipairs(vim.fn.win_findbuf(bufnr)) do
    if vim.wo[window].diff then
      return
    end
  end
  local room = room_in(bufnr)
  for line, commands in pairs(rows_of(lenses)) do
    if line == 0 then
      -- Neovim does not show a virtual line above the first (neovim/neovim#16166).
      marks.place(bufnr, namespace, line, { virt_text = lay_out(commands, " ", math.huge)[1], hl_mode = "combine" })
    else
      local indent = (vim.api.nvim_buf_get_lines(bufnr, line, line + 1, false)[1] or ""):match("^%s*")
      marks.place(bufnr, namespace, line, { virt_lines = lay_out(commands, indent, room), virt_lines_above = true })
    end
  end
end

---Offers the nearest row at or above a line.
---@param bufnr integer
---@param line integer From 0.
function M.choose(bufnr, line)
  client.ask("textDocument/codeLens", { textDocument = { uri = vim.uri_from_bufnr(bufnr) } }, function(lenses)
    local rows = rows_of(lenses)
    while line >= 0 and not rows[line] do
      line = line - 1
    end
    if line < 0 then
      return message.info("there is no lens at or above the cursor")
    end
    local heading = vim.trim(vim.api.nvim_buf_get_lines(bufnr, line, line + 1, false)[1] or "")
    vim.ui.select(rows[line], {
      prompt = "linecost: " .. message.printable(heading),
      kind = "codelens",
      format_item = function(command)
        return command.title
      end,
    }, function(command)
      if command then
        client.ask("workspace/executeCommand", { command = command.command, arguments = command.arguments })
      end
    end)
  end)
end

return M
