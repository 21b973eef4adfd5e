-- Keeps the newest run's output in a scratch buffer.
local M = {}

---@type integer?
local bufnr
---@type string? The run whose output the buffer holds.
local run_id

---@return integer
local function buffer()
  if bufnr and vim.api.nvim_buf_is_loaded(bufnr) then
    return bufnr
  elseif bufnr and vim.api.nvim_buf_is_valid(bufnr) then
    -- After :bdelete it still holds the name.
    vim.api.nvim_buf_delete(bufnr, { force = true })
  end
  bufnr = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(bufnr, "linecost://output")
  vim.bo[bufnr].undolevels = -1
  vim.bo[bufnr].modifiable = false
  vim.bo[bufnr].filetype = "linecost-output"
  return bufnr
end

---@param id string
---@param text string It may end in the middle of a line.
function M.append(id, text)
  local into = buffer()
  vim.bo[into].modifiable = true
  if id ~= run_id then
    run_id = id
    vim.api.nvim_buf_set_lines(into, 0, -1, true, {})
  end
  local last = vim.api.nvim_buf_line_count(into)
  local unfinished = vim.api.nvim_buf_get_lines(into, -2, -1, true)[1]
  local following = vim.tbl_filter(function(window)
    return vim.api.nvim_win_get_cursor(window)[1] == last
  end, vim.fn.win_findbuf(into))
  vim.api.nvim_buf_set_lines(into, -2, -1, true, vim.split(unfinished .. text, "\n", { plain = true }))
  vim.bo[into].modifiable = false
  for _, window in ipairs(following) do
    vim.api.nvim_win_set_cursor(window, { vim.api.nvim_buf_line_count(into), 0 })
  end
end

---A new server numbers its runs from 1 again.
function M.forget_run()
  run_id = nil
end

function M.open()
  local shown = buffer()
  local window = vim.fn.bufwinid(shown)
  if window ~= -1 then
    return vim.api.nvim_set_current_win(window)
  end
  vim.cmd.split({ range = { 12 }, mods = { split = "botright" } })
  vim.api.nvim_win_set_buf(0, shown)
  vim.api.nvim_win_set_cursor(0, { vim.api.nvim_buf_line_count(shown), 0 })
end

return M
