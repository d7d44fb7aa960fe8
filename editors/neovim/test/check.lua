-- What the tests share. They drive Neovim as a user would, and look at what it shows.
local M = {}

M.repo = vim.fn.fnamemodify('../..', ':p:h')
vim.opt.runtimepath:prepend(vim.fn.getcwd())

vim.o.showmode = false
M.messages = {}
vim.notify = function(message)
  table.insert(M.messages, message)
end

function M.test(name, body)
  local ok, failure = xpcall(body, debug.traceback)
  if not ok then
    io.stderr:write(('FAIL %s\n%s\nmessages: %s\n'):format(name, failure, vim.inspect(M.messages)))
    vim.cmd.cquit()
  end
  io.stdout:write('  ok  ', name, '\n')
end

function M.skip(name, why)
  io.stdout:write('  --  ', name, ': ', why, '\n')
end

function M.wait(what, probe)
  local found
  vim.wait(30000, function()
    found = probe()
    return found and true or false
  end, 10)
  return assert(found, 'never saw ' .. what)
end

function M.text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
end

function M.keys(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'mtx', false)
end

function M.go_to(needle)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search('\\V' .. needle, 'cW') > 0, 'no ' .. needle .. ' in\n' .. M.text(0))
end

function M.said(needle)
  M.wait('the message ' .. needle, function()
    return table.concat(M.messages, '\n'):find(needle, 1, true)
  end)
end

-- A copy of an example, as a project of its own.
function M.project(example)
  local root = vim.fn.tempname()
  assert(vim.system({ 'cp', '-R', M.repo .. '/examples/' .. example, root }):wait().code == 0)
  vim.fn.mkdir(root .. '/.git')
  return root
end

return M
