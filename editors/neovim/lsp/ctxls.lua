local server = require('ctxls.server')

---@type vim.lsp.Config
return {
  cmd = { server.program(), 'serve' },
  -- stylua: ignore
  filetypes = {
    'markdown', 'mdx', 'text', 'yaml', 'json', 'jsonc', 'toml', 'jinja', 'handlebars', 'mustache', 'sh', 'bash',
    'python', 'go', 'typescript', 'typescriptreact', 'javascript', 'javascriptreact',
  },
  root_dir = server.root_dir,
  on_exit = server.on_exit,
  init_options = { notifyPrefix = true },
  -- Neovim warns when the clients of one buffer count columns differently.
  capabilities = { general = { positionEncodings = { 'utf-16' } } },
  handlers = {
    ['ctxls/didChangePrefix'] = function(_, params, context)
      require('ctxls.view').refresh(context.client_id, params.agents)
      require('ctxls.agents').refresh_visible()
    end,
  },
  commands = {
    ['ctxls.showPreview'] = function(command, context)
      require('ctxls.command').show_by_id('preview', context.client_id, command.arguments[1])
    end,
    ['ctxls.showDiff'] = function(command, context)
      require('ctxls.command').show_by_id('diff', context.client_id, command.arguments[1])
    end,
    ['ctxls.explain'] = function(command, context)
      require('ctxls.view').explain(context.client_id, command.arguments[1])
    end,
  },
}
