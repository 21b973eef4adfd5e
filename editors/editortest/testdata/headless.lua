-- Stands in for the person at a Neovim that has no terminal.
Person = { notifications = {}, opened = {} }
local question

vim.notify = function(message)
  table.insert(Person.notifications, message)
end

vim.ui.open = function(target)
  table.insert(Person.opened, target)
  return vim.system({ "true" })
end

vim.ui.select = function(items, opts, answer)
  question = { items = items, titles = vim.tbl_map(opts.format_item or tostring, items), answer = answer }
end

function Person.choices()
  return question and table.concat(question.titles, "\n") or ""
end

function Person.pick(text)
  local asked = question
  question = nil
  for i, title in ipairs(asked.titles) do
    if title:find(text, 1, true) then
      return asked.answer(asked.items[i], i)
    end
  end
end

function Person.screen()
  vim.cmd.redraw()
  local rows = {}
  for row = 1, vim.o.lines do
    local cells = {}
    for column = 1, vim.o.columns do
      cells[column] = vim.fn.screenstring(row, column)
    end
    rows[row] = vim.fn.trim(table.concat(cells), " ", 2)
  end
  return table.concat(rows, "\n")
end

function Person.groups(line)
  local groups = {}
  for name, namespace in pairs(vim.api.nvim_get_namespaces()) do
    if name == "linecost" or name == "linecost.hot" then
      local marks = vim.api.nvim_buf_get_extmarks(0, namespace, { line - 1, 0 }, { line - 1, -1 }, { details = true })
      for _, mark in ipairs(marks) do
        table.insert(groups, mark[4].sign_hl_group or mark[4].virt_text[1][2])
      end
    end
  end
  return table.concat(groups, " ")
end
