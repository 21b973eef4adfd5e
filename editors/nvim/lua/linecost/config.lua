-- The options of setup(), with their defaults.
local M = {}

---@class linecost.Options
---@field cmd? string|string[] The linecost program, or the server's whole command.
---@field settings? table<string, any> The server's settings, as in linecost.toml.
---@field signs? { covered?: string, partial?: string, missed?: string } One or two cells each.

---@class linecost.Config
---@field cmd string[]
---@field settings table<string, any>
---@field signs table<string, string>

---@type linecost.Config
local defaults = {
  cmd = { "linecost", "serve" },
  -- Whatever is sent overrides linecost.toml, so the server's defaults are not repeated here.
  settings = {},
  signs = { covered = "▎", partial = "◐", missed = "✗" },
}

M.current = defaults

---@param holds any
---@param problem string
local function demand(holds, problem)
  if not holds then
    error("linecost: " .. problem, 0)
  end
end

---@param given table
---@param known table
---@param what string
local function demand_known(given, known, what)
  local names = vim.fn.sort(vim.tbl_keys(known))
  for name in pairs(given) do
    demand(known[name], ("there is no %s %s; there are %s"):format(what, name, table.concat(names, ", ")))
  end
end

---Raises an error, and changes nothing, if an option is wrong.
---@param options linecost.Options
function M.set(options)
  demand(type(options) == "table", "setup() takes a table of options")
  demand_known(options, defaults, "option")
  local cmd, settings, signs = options.cmd or defaults.cmd, options.settings or {}, options.signs or {}
  if type(cmd) == "string" then
    cmd = { vim.fs.normalize(cmd), "serve" }
  end
  demand(type(cmd) == "table" and type(cmd[1]) == "string", "cmd must be a program or a list of arguments")
  demand(type(settings) == "table", "settings must be a table")
  demand(type(signs) == "table", "signs must be a table")
  demand_known(signs, defaults.signs, "sign")
  for name, text in pairs(signs) do
    local width = type(text) == "string" and vim.fn.strdisplaywidth(text)
    demand(width == 1 or width == 2, ("signs.%s must be one or two cells wide"):format(name))
  end
  M.current = { cmd = cmd, settings = settings, signs = vim.tbl_extend("force", defaults.signs, signs) }
end

return M
