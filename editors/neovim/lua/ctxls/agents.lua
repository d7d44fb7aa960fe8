---Keeps track of the agent that each buffer is part of.
local server = require('ctxls.server')

---The fields of an agent that the plugin uses. docs/protocol.md has the rest.
---@class ctxls.Agent
---@field id string
---@field name string
---@field hash string
---@field summary string
---@field edit? { changed: boolean }
---@field previewUri string
---@field diffUri string

local M = {}

---The id of the agent that the user last picked. It wins in every file that it uses.
---@type string?
local chosen = nil

---The last buffer that had an agent, and whether the user has picked one since
---they came to it. If so, the preview stays on their pick.
local visit = { buffer = 0, picked = false }

---@param agent ctxls.Agent
function M.choose(agent)
  chosen, visit.picked = agent.id, true
  M.refresh_visible()
end

---Asks for the agents that a buffer is part of, best first.
---@param client vim.lsp.Client
---@param buffer integer
---@param on_result fun(agents: ctxls.Agent[])
function M.of_buffer(client, buffer, on_result)
  local window = buffer == vim.api.nvim_get_current_buf() and 0 or vim.fn.bufwinid(buffer)
  local params = window >= 0 and vim.lsp.util.make_position_params(window, client.offset_encoding)
    or { textDocument = vim.lsp.util.make_text_document_params(buffer) }
  server.request(client.id, 'ctxls/agents', params, function(agents)
    for i, agent in ipairs(agents) do
      if agent.id == chosen then
        table.insert(agents, 1, table.remove(agents, i))
        break
      end
    end
    on_result(agents)
  end)
end

local code = { 'python', 'go', 'typescript', 'typescriptreact', 'javascript', 'javascriptreact' }

---Turns on lenses and hints, once. The switches are per buffer, so in code they
---would turn on those of the language's own server too, and are left to the user.
---@param buffer integer
local function annotate(buffer)
  if
    vim.g.ctxls_annotate == false
    or vim.b[buffer].ctxls_annotated
    or vim.list_contains(code, vim.bo[buffer].filetype)
  then
    return
  end
  vim.b[buffer].ctxls_annotated = true
  vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  if vim.lsp.codelens.enable then -- Neovim 0.12
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
end

---@param buffer integer
---@param agent ctxls.Agent?
local function set(buffer, agent)
  if vim.api.nvim_buf_is_loaded(buffer) and not vim.deep_equal(vim.b[buffer].ctxls_agent, agent) then
    vim.b[buffer].ctxls_agent = agent
    vim.cmd.redrawstatus({ bang = true })
  end
end

---@param buffer integer
function M.refresh(buffer)
  local client = server.client(buffer)
  if not client then
    return set(buffer, nil)
  end
  M.of_buffer(client, buffer, function(agents)
    set(buffer, agents[1])
    if #agents == 0 or not vim.api.nvim_buf_is_loaded(buffer) then
      return
    end
    annotate(buffer)
    if buffer == vim.api.nvim_get_current_buf() and not (visit.picked and visit.buffer == buffer) then
      visit = { buffer = buffer, picked = false }
      require('ctxls.view').follow(client.id, agents)
    end
  end)
end

function M.refresh_visible()
  for _, buffer in ipairs(vim.fn.tabpagebuflist()) do
    M.refresh(buffer)
  end
end

return M
