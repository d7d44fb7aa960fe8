---The :Ctxls command.
local agents = require('ctxls.agents')
local server = require('ctxls.server')
local view = require('ctxls.view')

local M = {}

---The word that gives each agent its own model back.
local OWN_MODEL = 'default'

---The client of this buffer or view, or else any.
---@return vim.lsp.Client?
local function current_client()
  local buffer = vim.api.nvim_get_current_buf()
  local shown = view.of_buffer(buffer)
  return shown and vim.lsp.get_client_by_id(shown.client_id)
    or server.client(buffer)
    or vim.lsp.get_clients({ name = 'ctxls' })[1]
end

---@param kind 'preview'|'diff'
---@param client_id integer
---@param agent ctxls.Agent
---@param modifiers table?
local function choose(kind, client_id, agent, modifiers)
  view.show(kind, client_id, agent, modifiers)
  agents.choose(agent)
end

---Runs the command of a code lens or a code action.
---@param kind 'preview'|'diff'
---@param client_id integer
---@param id string
function M.show_by_id(kind, client_id, id)
  local params = { textDocument = vim.lsp.util.make_text_document_params() }
  server.request(client_id, 'ctxls/agents', params, function(found)
    for _, agent in ipairs(found) do
      if agent.id == id then
        choose(kind, client_id, agent)
      end
    end
  end)
end

---@param kind 'preview'|'diff'
---@param client vim.lsp.Client
---@param name string picks from a list if empty
---@param modifiers table
local function pick_agent(kind, client, name, modifiers)
  server.request(client.id, 'ctxls/agents', nil, function(all)
    if #all == 0 then
      return server.warn('found no agent in this project.')
    end
    if name == '' then
      return vim.ui.select(all, {
        prompt = 'Agent',
        format_item = function(agent)
          return agent.name .. ': ' .. agent.summary
        end,
      }, function(agent)
        if agent then
          choose(kind, client.id, agent, modifiers)
        end
      end)
    end
    for _, agent in ipairs(all) do
      if agent.name == name then
        return choose(kind, client.id, agent, modifiers)
      end
    end
    server.warn(('no agent is named "%s". :Ctxls agent lists them.'):format(name))
  end)
end

---@alias ctxls.Action fun(client: vim.lsp.Client, argument: string, modifiers: table)

---@param kind 'preview'|'diff'
---@return ctxls.Action
local function show(kind)
  return function(client, name, modifiers)
    local buffer = vim.api.nvim_get_current_buf()
    local shown = view.of_buffer(buffer)
    if name ~= '' then
      return pick_agent(kind, client, name, modifiers)
    elseif shown and shown.agent then
      return view.show(kind, client.id, shown.agent, modifiers)
    end
    agents.of_buffer(client, buffer, function(found)
      if #found == 0 then
        return server.warn('this file is not part of an agent. :Ctxls agent lists those of the project.')
      end
      view.show(kind, client.id, found[1], modifiers)
    end)
  end
end

---@param client vim.lsp.Client
---@param command string
---@param argument string
---@param on_result fun(result: any)
local function execute(client, command, argument, on_result)
  server.request(client.id, 'workspace/executeCommand', { command = command, arguments = { argument } }, on_result)
end

---@type table<string, ctxls.Action>
local actions = { preview = show('preview'), diff = show('diff') }

function actions.agent(client, name, modifiers)
  pick_agent('preview', client, name, modifiers)
end

function actions.model(client, id, modifiers)
  if id ~= '' then
    return execute(client, 'ctxls.setModel', id == OWN_MODEL and '' or id, function()
      vim.notify('ctxls: ' .. (id == OWN_MODEL and 'each agent uses its own model' or 'every agent uses ' .. id))
    end)
  end
  server.request(client.id, 'ctxls/models', nil, function(result)
    vim.ui.select({ OWN_MODEL, unpack(result.models) }, { prompt = 'Model' }, function(picked)
      if picked then
        actions.model(client, picked, modifiers)
      end
    end)
  end)
end

function actions.fix(client)
  execute(client, 'ctxls.fixAll', vim.uri_from_bufnr(0), function(result)
    vim.notify(('ctxls: applied %d safe %s'):format(result.fixed, result.fixed == 1 and 'fix' or 'fixes'))
  end)
end

---@param arguments string
---@param modifiers table
function M.run(arguments, modifiers)
  local verb, argument = arguments:match('^%s*(%S*)%s*(.-)%s*$')
  vim.wait(2000, function() -- in `nvim +Ctxls FILE` the server is still starting
    return current_client() ~= nil
  end, 10)
  local action, client = actions[verb == '' and 'preview' or verb], current_client()
  if not action then
    server.warn(('there is no command "%s". Use preview, diff, agent, model or fix.'):format(verb))
  elseif not client then
    server.warn('the server is not running. :checkhealth ctxls says why.')
  else
    action(client, argument, modifiers)
  end
end

---@param verb string
---@return string[]
local function arguments_of(verb)
  local client = current_client()
  if not client or verb == 'fix' then
    return {}
  end
  local response = client:request_sync(verb == 'model' and 'ctxls/models' or 'ctxls/agents', nil, 1000)
  local result = response and response.result or {}
  if verb == 'model' then
    return { OWN_MODEL, unpack(result.models or {}) }
  end
  return vim.tbl_map(function(agent)
    return agent.name
  end, result)
end

---@param lead string the word that is being typed
---@param line string
---@return string[]
function M.complete(lead, line)
  local verb = line:match('Ctx%a*%s+(%S+)%s')
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, verb and arguments_of(verb) or vim.fn.sort(vim.tbl_keys(actions)))
end

return M
