-- Draws timings at the ends of lines, and coverage in the gutter.
local config = require("linecost.config")

local M = {}

---@class linecost.Annotation
---@field line integer From 0.
---@field label string
---@field heat number From 0 to 1.
---@field coverage? "hit"|"partial"|"missed"
---@field outdated boolean
---@field hot? boolean

local namespace = vim.api.nvim_create_namespace("linecost")
-- Hot lines' timings are kept apart, so that they can be found again after edits.
local hot_namespace = vim.api.nvim_create_namespace("linecost.hot")

local links = {
  LinecostCovered = "DiagnosticOk",
  LinecostPartial = "DiagnosticWarn",
  LinecostMissed = "DiagnosticError",
  LinecostCold = "Comment",
  LinecostMild = "DiagnosticInfo",
  LinecostWarm = "DiagnosticWarn",
  LinecostHot = "DiagnosticError",
  LinecostOutdated = "NonText",
  LinecostLens = "LspCodeLens",
  LinecostLensResult = "DiagnosticInfo",
}

local gutters = {
  hit = { sign = "covered", group = "LinecostCovered" },
  partial = { sign = "partial", group = "LinecostPartial" },
  missed = { sign = "missed", group = "LinecostMissed" },
}

local bars = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" }

-- Diagnostics' signs start at 10 and must win the gutter; version control's are usually lower.
local sign_priority = 9
-- Low, so that a timing comes before a diagnostic's text and is not pushed off the screen.
local label_priority = 50

function M.define_highlights()
  for group, link in pairs(links) do
    vim.api.nvim_set_hl(0, group, { link = link, default = true })
  end
end

---Keeps the sign of a hot line's diagnostic from covering its coverage sign.
---@param client_id integer
function M.hide_hint_signs(client_id)
  vim.diagnostic.config({
    signs = function(diagnostics, bufnr)
      local signs = assert(vim.diagnostic.config()).signs
      if type(signs) == "function" then
        signs = signs(diagnostics, bufnr)
      end
      -- The user's own choices stand, signs being off among them.
      local severity = signs and { min = vim.diagnostic.severity.INFO } or {}
      return vim.tbl_extend("keep", type(signs) == "table" and signs or {}, { severity = severity })
    end,
  }, vim.lsp.diagnostic.get_namespace(client_id))
end

---@param heat number
---@return string
local function heat_group(heat)
  if heat >= 0.5 then
    return "LinecostHot"
  elseif heat >= 0.2 then
    return "LinecostWarm"
  elseif heat >= 0.05 then
    return "LinecostMild"
  end
  return "LinecostCold"
end

---@param annotation linecost.Annotation
---@return string[] chunk
local function label_chunk(annotation)
  if annotation.outdated then
    return { " " .. annotation.label, "LinecostOutdated" }
  end
  local bar = bars[math.max(1, math.ceil(annotation.heat * #bars))]
  return { (" %s %s"):format(bar, annotation.label), heat_group(annotation.heat) }
end

---Sets a mark that goes when its line is deleted, where Neovim would move it to the next.
---@param bufnr integer
---@param into integer A namespace.
---@param line integer
---@param look vim.api.keyset.set_extmark
function M.place(bufnr, into, line, look)
  if line < vim.api.nvim_buf_line_count(bufnr) then
    look.invalidate, look.undo_restore = true, false
    vim.api.nvim_buf_set_extmark(bufnr, into, line, 0, look)
  end
end

---@param bufnr integer
---@param annotations linecost.Annotation[]
function M.draw(bufnr, annotations)
  vim.api.nvim_buf_clear_namespace(bufnr, namespace, 0, -1)
  vim.api.nvim_buf_clear_namespace(bufnr, hot_namespace, 0, -1)
  for _, annotation in ipairs(annotations) do
    local gutter = gutters[annotation.coverage]
    if gutter then
      M.place(bufnr, namespace, annotation.line, {
        sign_text = config.current.signs[gutter.sign],
        sign_hl_group = gutter.group,
        priority = sign_priority,
      })
    end
    if annotation.label ~= "" then
      M.place(bufnr, annotation.hot and hot_namespace or namespace, annotation.line, {
        virt_text = { label_chunk(annotation) },
        hl_mode = "combine",
        priority = label_priority,
      })
    end
  end
end

---@param bufnr integer
---@return integer[] lines In order, from 1: the hot lines, or if there are none, all with a timing.
function M.stops(bufnr)
  local found = vim.api.nvim_buf_get_extmarks(bufnr, hot_namespace, 0, -1, {})
  if #found == 0 then
    found = vim.api.nvim_buf_get_extmarks(bufnr, namespace, 0, -1, { type = "virt_text" })
  end
  return vim.tbl_map(function(mark)
    return mark[2] + 1
  end, found)
end

return M
