-- Ways to the costliest lines: the quickfix list, and next and previous.
local client = require("linecost.client")
local marks = require("linecost.marks")
local message = require("linecost.message")

local M = {}

---@class linecost.Row
---@field file string
---@field line integer
---@field function string
---@field labels? { self: string }

local most_rows = 50

---@param row linecost.Row
---@param exact boolean
---@return string
local function describe(row, exact)
  local name = message.printable(row["function"])
  return ("%s in %s%s"):format(row.labels.self, name, exact and "" or " (the line has changed)")
end

---Calls back with an item for each row whose file is on this machine, in the rows' order.
---@param about { uri: string?, session: string }
---@param rows linecost.Row[]
---@param callback fun(items: table[])
local function locate(about, rows, callback)
  local items, pending = {}, #rows
  for i, row in ipairs(rows) do
    local params = { uri = about.uri, session = about.session, file = row.file, line = row.line }
    client.request("linecost/locate", params, function(_, place)
      items[i] = place
          and {
            filename = vim.uri_to_fname(place.uri),
            lnum = place.line + 1,
            text = describe(row, place.exact),
          }
        or false
      pending = pending - 1
      if pending == 0 then
        callback(vim.tbl_filter(function(item)
          return item
        end, items))
      end
    end)
  end
end

---Fills the quickfix list with a session's costliest lines.
---@param uri string?
---@param session string
---@param sort string? The default is the session's own metric.
function M.list(uri, session, sort)
  local params = { uri = uri, session = session, sort = sort, limit = most_rows, labels = true }
  client.ask("linecost/report", params, function(report)
    local metric = sort or report.session.default_metric
    local rows = vim.tbl_filter(function(row)
      return row.labels ~= nil and row.labels.self ~= ""
    end, report.lines)
    if #rows == 0 then
      return message.info("no line has a cost in this session")
    end
    locate({ uri = uri, session = report.session.id }, rows, function(items)
      if #items == 0 then
        return message.info("none of this session's files is on this machine")
      end
      vim.fn.setqflist({}, " ", { title = "linecost: lines by their own " .. metric, items = items })
      vim.cmd.copen({ mods = { split = "botright" } })
    end)
  end)
end

---Moves the cursor to the next hot line in a direction, and round at the file's ends.
---@param direction 1|-1
function M.jump(direction)
  local stops, here = marks.stops(0), vim.fn.line(".")
  if #stops == 0 then
    return message.info("this file has no timings")
  elseif direction < 0 then
    stops = vim.fn.reverse(stops)
  end
  local line = vim.iter(stops):find(function(stop)
    return (stop - here) * direction > 0
  end)
  vim.cmd.normal({ (line or stops[1]) .. "G^zv", bang = true })
end

return M
