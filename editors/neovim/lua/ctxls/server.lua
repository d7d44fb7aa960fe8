---Finds, starts and talks to the language server.
local M = {}

local plugin_dir = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h:h')

M.install_advice = 'Run `go install ./cmd/ctxls` in a clone of ctxls and put it on your PATH. See :help ctxls-install.'

---The server that a plugin manager built beside the plugin, or else the one on PATH.
---@return string
function M.program()
  local built = vim.fn.exepath(vim.fs.joinpath(plugin_dir, 'bin', 'ctxls'))
  return built ~= '' and built or 'ctxls'
end

---The program in the final config, which the user may have overridden.
---@return string? program nil if `cmd` is a function
function M.configured_program()
  local cmd = vim.lsp.config.ctxls.cmd
  return type(cmd) == 'table' and cmd[1] or nil
end

---Gives no root for a lone file, so that the server does not walk its folder.
---@param buffer integer
---@param start fun(root: string?)
function M.root_dir(buffer, start)
  start(vim.fs.root(buffer, function(name)
    return name == '.ctxls.toml' or name == '.git'
  end))
end

---@param filetype string of a buffer that the server would attach to
function M.warn_if_missing(filetype)
  local program = M.configured_program()
  if
    program
    and vim.list_contains(vim.lsp.config.ctxls.filetypes or {}, filetype)
    and vim.fn.executable(program) == 0
  then
    vim.notify_once(('ctxls: cannot run "%s". %s'):format(program, M.install_advice), vim.log.levels.WARN)
  end
end

local SIGTERM = 15

---@param code integer
---@param signal integer
function M.on_exit(code, signal)
  vim.schedule(function()
    require('ctxls.agents').refresh_visible()
    if code ~= 0 or (signal ~= 0 and signal ~= SIGTERM) then
      M.warn('the server crashed. :edit starts it again, and :checkhealth ctxls shows where its log is.')
    end
  end)
end

---@param message string
function M.warn(message)
  vim.notify('ctxls: ' .. message, vim.log.levels.WARN)
end

---@param buffer integer
---@return vim.lsp.Client?
function M.client(buffer)
  local client = vim.lsp.get_clients({ name = 'ctxls', bufnr = buffer })[1]
  return client and not client:is_stopped() and client or nil
end

---Calls back with the result, or shows the error.
---@param client_id integer
---@param method string
---@param params table?
---@param on_result fun(result: any)
function M.request(client_id, method, params, on_result)
  local client = vim.lsp.get_client_by_id(client_id)
  if not client then
    return
  end
  client:request(method, params, function(err, result)
    if err then
      M.warn(err.message)
    else
      on_result(result)
    end
  end)
end

return M
