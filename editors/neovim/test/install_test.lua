-- Runs the very snippets of docs/neovim.md, each as the init.lua of a new Neovim.
local check = dofile('test/check.lua')
local manual = table.concat(vim.fn.readfile(check.repo .. '/docs/neovim.md'), '\n')

local function run(command, options)
  local result = vim.system(command, vim.tbl_extend('keep', options or {}, { text = true })):wait(600000)
  assert(result.code == 0, table.concat(command, ' ') .. '\n' .. result.stdout .. result.stderr)
  return result.stdout
end

-- The working tree as a repository, so that what is not committed yet is tested too.
local clone = vim.fn.tempname() .. '/ctxls'
vim.fn.mkdir(clone, 'p')
run({ 'sh', '-c', 'git ls-files -zco --exclude-standard | tar -c --null -T - | tar -x -C "$0"', clone }, {
  cwd = check.repo,
})
run(
  { 'sh', '-c', 'git init -q && git add -A && git -c user.name=test -c user.email= commit -qm test' },
  { cwd = clone }
)

local probe = [[
lua vim.schedule(function()
  vim.cmd.edit(%q)
  local ok = vim.wait(30000, function() return #vim.diagnostic.get(0) == 4 end, 10)
    and pcall(vim.cmd, 'Ctxls preview')
    and vim.wait(30000, function() return vim.fn.bufnr('ctxls://preview') > 0 end, 10)
  io.stdout:write(vim.lsp.config.ctxls.cmd[1])
  vim.cmd(ok and pcall(vim.cmd.help, 'ctxls') and 'qall!' or 'cquit')
end)
]]

-- Returns the server that the snippet ends up running.
local function install(heading, preamble)
  local snippet = assert(manual:match('### ' .. vim.pesc(heading) .. '\n.-```lua\n(.-)```'), heading)
  local home = vim.fn.tempname()
  vim.fn.mkdir(home .. '/nvim', 'p')
  local init = preamble:format((snippet:gsub('/path/to/ctxls', clone)))
  vim.fn.writefile(vim.split(init, '\n'), home .. '/nvim/init.lua')
  local manifest = check.project('support-agent') .. '/agent.yaml'
  return run({ vim.v.progpath, '--headless', '-n', '-c', (probe:format(manifest):gsub('\n', ' ')) }, {
    env = { XDG_CONFIG_HOME = home, XDG_DATA_HOME = home .. '/data' },
  })
end

check.test('installing with no plugin manager', function()
  assert(install('No plugin manager', '%s') == 'ctxls')
end)

if vim.pack then
  check.test('installing with vim.pack', function()
    assert(install('vim.pack', 'vim.fn.confirm = function() return 1 end\n%s') == 'ctxls')
  end)
else
  check.skip('installing with vim.pack', 'it came with Neovim 0.12')
end

if vim.env.LAZY_NVIM then
  check.test('installing with lazy.nvim, which builds the server', function()
    local preamble = ('vim.opt.runtimepath:prepend(%q)\n'):format(vim.env.LAZY_NVIM)
      .. "require('lazy').setup({ %s }, { git = { timeout = 600 } })"
    local output = install('lazy.nvim', preamble)
    assert(vim.endswith(output, '/editors/neovim/bin/ctxls'), output)
  end)
else
  check.skip('installing with lazy.nvim', 'LAZY_NVIM is not set')
end
