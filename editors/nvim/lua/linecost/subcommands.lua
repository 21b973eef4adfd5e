-- What each word after :Linecost does.
local client = require("linecost.client")
local hot = require("linecost.hot")
local lenses = require("linecost.lenses")
local message = require("linecost.message")
local output = require("linecost.output")
local sessions = require("linecost.sessions")

---@class linecost.Call Where the user was when they gave the command.
---@field args string[]
---@field uri? string Picks the workspace.
---@field bufnr integer
---@field line integer From 0.

---@class linecost.Subcommand
---@field run fun(call: linecost.Call)
---@field usage? string Its arguments. Without this it takes none.
---@field most? number How many arguments it takes, if more than one.
---@field needs? "file"|"nothing" By default it needs the server, but no file.
---@field complete? fun(view: linecost.View, typed: string): string[]

---@param view linecost.View
---@return string[]
local function session_names(view)
  return vim.tbl_map(function(session)
    return session.name or session.id
  end, view.listing.sessions)
end

---@param command string
---@return linecost.Subcommand
local function sends(command)
  return {
    run = function(call)
      client.execute(command, { uri = call.uri })
    end,
  }
end

---@param run fun(uri: string?, session: string?)
---@return linecost.Subcommand
local function about_session(run)
  return {
    usage = "[session]",
    complete = session_names,
    run = function(call)
      run(call.uri, call.args[1])
    end,
  }
end

---@param direction 1|-1
---@return linecost.Subcommand
local function jumps(direction)
  return {
    needs = "nothing",
    run = function()
      hot.jump(direction)
    end,
  }
end

---@type table<string, linecost.Subcommand>
local M = {
  cancel = sends("linecost.cancel"),
  stop = sends("linecost.stop"),
  clear = sends("linecost.clear"),
  next = jumps(1),
  prev = jumps(-1),
  output = { needs = "nothing", run = output.open },
}

M.run = {
  usage = "[mode] [via=NAME] [-- ARGS]",
  most = math.huge,
  needs = "file",
  complete = function(view)
    return view.modes
  end,
  run = function(call)
    local request = { uri = call.uri, position = { line = call.line, character = 0 } }
    for i, word in ipairs(call.args) do
      if word == "--" then
        request.args = vim.list_slice(call.args, i + 1)
        break
      elseif vim.startswith(word, "via=") then
        request.via = word:sub(#"via=" + 1)
      elseif request.mode then
        return message.error("usage: :Linecost run " .. M.run.usage)
      else
        request.mode = word
      end
    end
    client.execute("linecost.run", request)
  end,
}

M.lens = {
  needs = "file",
  run = function(call)
    lenses.choose(call.bufnr, call.line)
  end,
}

M.details = {
  needs = "file",
  run = function(call)
    local params = { textDocument = { uri = call.uri }, position = { line = call.line, character = 0 } }
    client.ask("textDocument/hover", params, function(hover)
      if not hover then
        message.info("this line has no results")
      elseif vim.api.nvim_get_current_buf() == call.bufnr then
        vim.lsp.util.open_floating_preview(vim.split(hover.contents.value, "\n"), "", { focus_id = "linecost" })
      end
    end)
  end,
}

M.import = {
  usage = "FILE",
  most = math.huge,
  complete = function(_, typed)
    return vim.tbl_map(function(path)
      return vim.fn.escape(path, " ")
    end, vim.fn.getcompletion(typed, "file"))
  end,
  run = function(call)
    local path = table.concat(call.args, " ")
    if path == "" then
      return message.error("usage: :Linecost import FILE")
    end
    local is_url = path:match("^%a+://")
    client.execute("linecost.import", { uri = call.uri, path = is_url and path or vim.fn.fnamemodify(path, ":p") })
  end,
}

M.metric = {
  usage = "[name]",
  complete = function(view)
    return view.listing.costs and view.listing.costs.metrics or {}
  end,
  run = function(call)
    if call.args[1] then
      client.execute("linecost.select", { uri = call.uri, metric = call.args[1] })
    else
      sessions.choose_metric(call.uri)
    end
  end,
}

M.sessions = about_session(function(uri, session)
  if session then
    client.execute("linecost.select", { uri = uri, session = session })
  else
    sessions.choose_session(uri)
  end
end)

M.rerun = about_session(function(uri, session)
  client.execute("linecost.rerun", { uri = uri, session = session })
end)

M.report = about_session(function(uri, session)
  client.execute("linecost.openReport", { uri = uri, session = session })
end)

M.baseline = about_session(function(uri, session)
  if client.offers("linecost.setBaseline") then
    client.execute("linecost.setBaseline", { uri = uri, session = session })
  else
    message.error("this server cannot compare runs, so it has no baseline")
  end
end)

M.hot = about_session(function(uri, session)
  if session then
    return hot.list(uri, session)
  end
  sessions.with_costs(uri, function(shown)
    hot.list(uri, shown.session, shown.metric ~= "" and shown.metric or nil)
  end)
end)

return M
