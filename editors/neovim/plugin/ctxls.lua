if vim.g.loaded_ctxls then
  return
end
vim.g.loaded_ctxls = true

vim.api.nvim_create_user_command('Ctxls', function(call)
  require('ctxls.command').run(call.args, call.smods)
end, {
  nargs = '*',
  desc = 'Show the prompt prefix of an agent',
  complete = function(lead, line)
    return require('ctxls.command').complete(lead, line)
  end,
})

local group = vim.api.nvim_create_augroup('ctxls', {})

vim.api.nvim_create_autocmd({ 'LspAttach', 'BufEnter' }, {
  group = group,
  callback = function(event)
    if package.loaded['ctxls.server'] then
      require('ctxls.agents').refresh(event.buf)
    end
  end,
})

-- Neovim only logs a missing program, so say it aloud.
vim.api.nvim_create_autocmd('FileType', {
  group = group,
  callback = function(event)
    if package.loaded['ctxls.server'] then
      require('ctxls.server').warn_if_missing(event.match)
    end
  end,
})

-- Neovim has no file type for these prompt formats, and a client needs one.
vim.api.nvim_create_autocmd({ 'BufRead', 'BufNewFile' }, {
  group = group,
  pattern = { '*.mdc', '*.prompt', '*.prompty', '.cursorrules' },
  command = 'setfiletype markdown',
})
