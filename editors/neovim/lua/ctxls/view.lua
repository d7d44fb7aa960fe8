---The read-only splits: the preview, its diff, and the page of a rule.
local server = require('ctxls.server')

---@alias ctxls.Kind 'preview'|'diff'|'rule'

---@class ctxls.View
---@field buffer integer
---@field client_id integer
---@field uri string
---@field agent? ctxls.Agent

local M = {}

---@type table<ctxls.Kind, ctxls.View>
local views = {}

---@type table<ctxls.Kind, string>
local filetypes = { preview = 'ctxls-prefix', diff = 'diff', rule = 'markdown' }

---Replaces only the lines that differ, so that the reader keeps their place.
---@param buffer integer
---@param lines string[]
local function set_lines(buffer, lines)
  local old = vim.api.nvim_buf_get_lines(buffer, 0, -1, false)
  local head, tail, shorter = 0, 0, math.min(#old, #lines)
  while head < shorter and old[head + 1] == lines[head + 1] do
    head = head + 1
  end
  while head + tail < shorter and old[#old - tail] == lines[#lines - tail] do
    tail = tail + 1
  end
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, head, #old - tail, false, vim.list_slice(lines, head + 1, #lines - tail))
  vim.bo[buffer].modifiable = false
end

---@param view ctxls.View
local function load(view)
  local uri = view.uri
  server.request(view.client_id, 'workspace/textDocumentContent', { uri = uri }, function(result)
    if view.uri == uri and vim.api.nvim_buf_is_loaded(view.buffer) then
      set_lines(view.buffer, vim.split(result.text:gsub('\n$', ''), '\n', { plain = true }))
    end
  end)
end

---@param buffer integer
---@return ctxls.View?
function M.of_buffer(buffer)
  for _, view in pairs(views) do
    if view.buffer == buffer then
      return view
    end
  end
end

---Moves to the window that files should open in, and makes one if need be.
local function enter_file_window()
  local windows = { vim.fn.win_getid(vim.fn.winnr('#')), unpack(vim.api.nvim_tabpage_list_wins(0)) }
  for _, window in ipairs(windows) do
    if window ~= 0 and vim.fn.win_gettype(window) == '' and vim.bo[vim.api.nvim_win_get_buf(window)].buftype == '' then
      return vim.api.nvim_set_current_win(window)
    end
  end
  vim.cmd('leftabove vnew')
end

local function jump_to_source()
  local view = views.preview
  local params = { textDocument = { uri = view.uri }, position = { line = vim.fn.line('.') - 1, character = 0 } }
  server.request(view.client_id, 'textDocument/definition', params, function(location)
    if not location then
      return vim.notify('ctxls: no file holds this line')
    end
    enter_file_window()
    vim.lsp.util.show_document(location, vim.lsp.get_client_by_id(view.client_id).offset_encoding)
  end)
end

---@param kind ctxls.Kind
---@return ctxls.View
local function create(kind)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, 'ctxls://' .. kind)
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].modeline = false -- it holds project text
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].undolevels = -1
  vim.keymap.set('n', 'q', '<Cmd>quit<CR>', { buffer = buffer, desc = 'Close' })
  if kind == 'preview' then
    vim.keymap.set('n', '<CR>', jump_to_source, { buffer = buffer, desc = 'Go to the source of this line' })
  end
  vim.api.nvim_create_autocmd('BufUnload', {
    buffer = buffer,
    callback = function()
      views[kind] = nil
      vim.schedule(function() -- after :edit it would linger, empty, under our name
        pcall(vim.api.nvim_buf_delete, buffer, { force = true })
      end)
    end,
  })
  return { buffer = buffer, client_id = 0, uri = '' }
end

local window_options = {
  number = false,
  relativenumber = false,
  signcolumn = 'no',
  statuscolumn = ' ',
  colorcolumn = '',
  spell = false,
  list = false,
  wrap = true,
  linebreak = true,
  breakindent = true,
  breakindentopt = 'shift:2',
}

---Opens a split and leaves the cursor where it is, so that typing can go on.
---@param kind ctxls.Kind
---@param modifiers table? those of the command, such as :horizontal
---@return ctxls.View
local function open(kind, modifiers)
  views[kind] = views[kind] or create(kind)
  local view = views[kind]
  if vim.fn.bufwinid(view.buffer) < 0 then
    local beside = kind ~= 'preview' and views.preview and vim.fn.bufwinid(views.preview.buffer) or -1
    local below = beside >= 0 or (modifiers or {}).horizontal
    local window = vim.api.nvim_open_win(view.buffer, false, { split = below and 'below' or 'right', win = beside })
    for name, value in pairs(window_options) do
      vim.wo[window][0][name] = value
    end
    vim.api.nvim_win_call(window, function()
      vim.bo.filetype = filetypes[kind]
    end)
  end
  return view
end

---Has the preview and the diff, where open, show an agent.
---@param client_id integer
---@param agent ctxls.Agent
function M.switch(client_id, agent)
  for kind, uri in pairs({ preview = agent.previewUri, diff = agent.diffUri }) do
    local view = views[kind]
    if view then
      view.client_id, view.agent, view.uri = client_id, agent, uri
      load(view)
    end
  end
end

---@param kind 'preview'|'diff'
---@param client_id integer
---@param agent ctxls.Agent
---@param modifiers table?
function M.show(kind, client_id, agent, modifiers)
  open(kind, modifiers)
  M.switch(client_id, agent)
end

---@param client_id integer
---@param rule string
function M.explain(client_id, rule)
  local view = open('rule')
  view.client_id, view.uri = client_id, ('ctxls://rules/%s.md'):format(rule)
  load(view)
end

---Switches to the best of a file's agents, unless one of them is already shown.
---@param client_id integer
---@param agents ctxls.Agent[]
function M.follow(client_id, agents)
  local view = views.preview or views.diff
  local shown = view
    and view.client_id == client_id
    and vim.iter(agents):any(function(agent)
      return agent.id == view.agent.id
    end)
  if not shown then
    M.switch(client_id, agents[1])
  end
end

---@param client_id integer
---@param changed string[] agent ids
function M.refresh(client_id, changed)
  for _, view in pairs(views) do
    if view.client_id == client_id and view.agent and vim.list_contains(changed, view.agent.id) then
      load(view)
    end
  end
end

return M
