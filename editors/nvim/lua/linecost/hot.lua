-- Ways to the costliest lines: the quickfix list, and next and previous.
local client = require("linecost.client")
local marks = require("linecost.marks")
local message = require("linecost.message")

local M = {}

---@class linecost.Metric
---@field name string
---@field unit string
---@field basis string
---@field total number

---@class linecost.Row
---@field file string
---@field line integer
---@field function string
---@field self table<string, number>
---@field basis? string
---@field swamped? boolean

local most_rows = 50

local suffixes = {
  nanoseconds = { " ns", " µs", " ms", " s" },
  bytes = { " B", " kB", " MB", " GB", " TB" },
}

---@param value number
---@param unit string
---@return string
local function amount(value, unit)
  local steps, step = suffixes[unit] or { "", "k", "M", "G", "T" }, 1
  while value >= 999.5 and step < #steps do
    value, step = value / 1000, step + 1
  end
  return (value < 999.5 and "%.3g%s" or "%.0f%s"):format(value, steps[step])
end

---@param row linecost.Row
---@param metric linecost.Metric
---@param exact boolean
---@return string
local function describe(row, metric, exact)
  local value = row.self[metric.name]
  local cost = ((row.basis or metric.basis) == "sampled" and "~" or "") .. amount(value, metric.unit)
  local share = 100 * value / math.max(metric.total, value)
  return ("%s%s %s in %s%s"):format(
    cost,
    row.swamped and "?" or "",
    share < 0.5 and "<1%" or ("%.0f%%"):format(share),
    message.printable(row["function"]),
    exact and "" or " (the line has changed)"
  )
end

---Calls back with an item for each row whose file is on this machine, in the rows' order.
---@param about { uri: string?, session: string }
---@param rows linecost.Row[]
---@param metric linecost.Metric
---@param callback fun(items: table[])
local function locate(about, rows, metric, callback)
  local items, pending = {}, #rows
  for i, row in ipairs(rows) do
    local params = { uri = about.uri, session = about.session, file = row.file, line = row.line }
    client.request("linecost/locate", params, function(_, place)
      items[i] = place
          and {
            filename = vim.uri_to_fname(place.uri),
            lnum = place.line + 1,
            text = describe(row, metric, place.exact),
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
  client.ask("linecost/report", { uri = uri, session = session, sort = sort, limit = most_rows }, function(report)
    ---@type linecost.Metric?
    local metric = vim.iter(report.metrics):find(function(candidate)
      return candidate.name == (sort or report.session.default_metric)
    end)
    local rows = vim.tbl_filter(function(row)
      return metric ~= nil and (row.self[metric.name] or 0) > 0
    end, report.lines)
    if not metric or #rows == 0 then
      return message.info("no line has a cost in this session")
    end
    locate({ uri = uri, session = report.session.id }, rows, metric, function(items)
      if #items == 0 then
        return message.info("none of this session's files is on this machine")
      end
      vim.fn.setqflist({}, " ", { title = "linecost: lines by their own " .. metric.name, items = items })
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
