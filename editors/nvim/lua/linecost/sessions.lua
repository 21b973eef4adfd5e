-- Choosing the session and the metric that are shown.
local client = require("linecost.client")
local message = require("linecost.message")

local M = {}

---Calls back with the session whose costs are on the lines, or says that there is none.
---@param uri string?
---@param callback fun(shown: linecost.Shown)
function M.with_costs(uri, callback)
  client.ask("linecost/sessions", { uri = uri }, function(listing)
    if listing.costs then
      callback(listing.costs)
    else
      message.info("no results are shown; try :Linecost run")
    end
  end)
end

---@param session linecost.Session
---@return string
local function describe(session)
  local parts = vim.tbl_filter(function(part)
    return part ~= ""
  end, {
    session.name or "",
    session["function"] or session.target,
    session.mode,
    session.via ~= "" and "via " .. session.via or "",
    session.status ~= "ok" and session.status or "",
  })
  return message.printable(session.id .. "  " .. table.concat(parts, " · "))
end

---@param uri string?
function M.choose_session(uri)
  client.ask("linecost/sessions", { uri = uri }, function(listing)
    if #listing.sessions == 0 then
      return message.info("this workspace has no sessions; try :Linecost run")
    end
    -- To select no session is to go back to the newest results.
    local choices = vim.list_extend({ {} }, listing.sessions)
    vim.ui.select(choices, {
      prompt = "linecost: show which session?",
      format_item = function(session)
        if not session.id then
          return "The newest results of each function"
        end
        return describe(session) .. (listing.shown and listing.shown.session == session.id and " (shown)" or "")
      end,
    }, function(session)
      if session then
        client.execute("linecost.select", { uri = uri, session = session.id })
      end
    end)
  end)
end

---@param uri string?
function M.choose_metric(uri)
  M.with_costs(uri, function(shown)
    if #shown.metrics == 0 then
      return message.info("the session shown has no metrics")
    end
    vim.ui.select(shown.metrics, {
      prompt = "linecost: show which metric?",
      format_item = function(metric)
        return message.printable(metric) .. (metric == shown.metric and " (shown)" or "")
      end,
    }, function(metric)
      if metric then
        client.execute("linecost.select", { uri = uri, metric = metric })
      end
    end)
  end)
end

return M
