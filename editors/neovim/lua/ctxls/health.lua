local server = require('ctxls.server')

local M = {}

local function check_program()
  local program = server.configured_program()
  if not program then
    return vim.health.info('`cmd` is a function, so the program was not checked')
  elseif vim.fn.executable(program) == 0 then
    return vim.health.error(('Cannot run "%s"'):format(program), server.install_advice)
  end
  local run = vim.system({ program, '--version' }, { text = true }):wait(5000)
  if run.code == 0 then
    vim.health.ok(('%s at %s'):format(vim.trim(run.stdout), vim.fn.exepath(program)))
  else
    vim.health.error(('`%s --version` failed: %s'):format(program, vim.trim(run.stderr or '')), server.install_advice)
  end
end

local function check_clients()
  local clients = vim.lsp.get_clients({ name = 'ctxls' })
  if #clients == 0 then
    vim.health.warn('The server is not running', {
      "Call `vim.lsp.enable('ctxls')` in your config.",
      'Open a file of one of these types: ' .. table.concat(vim.lsp.config.ctxls.filetypes, ', '),
    })
  end
  for _, client in ipairs(clients) do
    local where = client.root_dir or 'files outside a project'
    local response = client:request_sync('ctxls/agents', nil, 5000)
    if response and response.result then
      vim.health.ok(('Running for %s; agents found: %d'):format(where, #response.result))
    else
      vim.health.error(('The server for %s does not answer'):format(where), 'Look in the log.')
    end
  end
  vim.health.info('Log: ' .. vim.lsp.log.get_filename())
end

function M.check()
  vim.health.start('ctxls')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('ctxls needs Neovim 0.11 or later')
  end
  check_program()
  check_clients()
end

return M
