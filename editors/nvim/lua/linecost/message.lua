-- What the plug-in itself tells the user.
local M = {}

---@param text string
function M.info(text)
  vim.notify("linecost: " .. text, vim.log.levels.INFO)
end

---@param text string
function M.error(text)
  vim.notify("linecost: " .. text, vim.log.levels.ERROR)
end

---Makes a name from the user's code safe to put on one row.
---@param text string
---@return string
function M.printable(text)
  return (text:gsub("%c", " "))
end

return M
