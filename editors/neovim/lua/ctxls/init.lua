local M = {}

---The size and hash of the prefix that the current buffer is part of, or ''.
---It holds no project text and no "%", so any status line can show it as it is.
---@return string
function M.statusline()
  ---@type ctxls.Agent?
  local agent = vim.b.ctxls_agent
  if not agent then
    return ''
  end
  local changed = agent.edit and agent.edit.changed and ' (changed)' or ''
  return ('%s · %s%s'):format(agent.summary:match('^(.-) · '), agent.hash:sub(1, 12), changed)
end

return M
