local check = dofile('test/check.lua')
vim.cmd.runtime('plugin/ctxls.lua')
vim.lsp.enable('ctxls')

local four = { 'dynamic-prompt', 'memory-before-cache', 'tool-order', 'unbounded-read' }

local function diagnostic(rule)
  return vim.iter(vim.diagnostic.get(0)):find(function(d)
    return d.code == rule
  end)
end

-- Has the next menu pick the first entry that starts with the text.
local function will_pick(text)
  vim.ui.select = function(items, options, choose)
    choose(vim.iter(items):find(function(item)
      return vim.startswith((options.format_item or tostring)(item), text)
    end))
  end
end

local function go_to_diagnostic(rule)
  local found = check.wait(rule, function()
    return diagnostic(rule)
  end)
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
end

local function fix_all_four()
  for _, rule in ipairs(four) do
    go_to_diagnostic(rule)
  end
  for _, rule in ipairs(four) do
    go_to_diagnostic(rule)
    vim.lsp.buf.code_action({
      apply = true,
      filter = (function()
        local taken = false
        return function(action)
          local first = not taken and vim.tbl_get(action, 'diagnostics', 1, 'code') == rule
          assert(not (first and vim.startswith(action.title, 'Ignore')), rule .. ' has no fix')
          taken = taken or first
          return first
        end
      end)(),
    })
    check.wait(rule .. ' clear', function()
      return not diagnostic(rule)
    end)
  end
  for _, left in ipairs(vim.diagnostic.get(0)) do
    assert(left.severity == vim.diagnostic.severity.HINT, left.message)
  end
end

local function hover(needle)
  check.go_to(needle)
  check.keys('K')
  local window = check.wait('a hover', function()
    return vim.iter(vim.api.nvim_list_wins()):find(function(w)
      return vim.fn.win_gettype(w) == 'popup'
    end)
  end)
  local text = check.text(vim.api.nvim_win_get_buf(window))
  vim.api.nvim_win_close(window, true)
  return text
end

local function shown(kind, needle)
  return check.wait(('"%s" in the %s'):format(needle, kind), function()
    local buffer = vim.fn.bufnr('ctxls://' .. kind)
    local text = buffer > 0 and vim.fn.bufwinid(buffer) > 0 and check.text(buffer)
    return text and text:find(needle, 1, true) and text
  end)
end

local function jump_from(needle, file, line)
  vim.fn.win_gotoid(vim.fn.bufwinid('ctxls://preview'))
  check.go_to(needle)
  check.keys('<CR>')
  check.wait('the source of ' .. needle, function()
    return vim.fn.expand('%:t') == file and vim.fn.getline('.'):find(line, 1, true)
  end)
end

local function type_and_see_the_hash_change(needle)
  vim.cmd('Ctxls preview')
  local before = shown('preview', needle):match('\nHash +(%x+)')
  check.go_to(needle)
  check.keys('iHello. <Esc>')
  local after = shown('preview', 'Hello. ' .. needle):match('\nHash +(%x+)')
  assert(#after == 12 and after ~= before)
  check.wait('the new hash in the status line', function()
    return require('ctxls').statusline():match('^~[%d,]+ tokens · ' .. after .. ' %(changed%)$')
  end)
  return before
end

local support = check.project('support-agent')
vim.cmd.edit(support .. '/agent.yaml')

check.test('a manifest shows its hover, hints and lens', function()
  go_to_diagnostic('dynamic-prompt')
  local text = hover('read_file')
  assert(text:find('tokens** · tool `read_file`', 1, true) and text:find('per 1,000 requests', 1, true), text)
  check.wait('inlay hints', function()
    return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0
  end)
  if vim.lsp.codelens.enable then
    check.wait('a lens', function()
      return vim.inspect(vim.lsp.codelens.get({ bufnr = 0 })):find('support: ~[%d,]+ tokens')
    end)
  end
end)

check.test('the preview follows unsaved typing, and Enter jumps to the source', function()
  local saved = type_and_see_the_hash_change('The time is')
  shown('preview', saved .. ' when saved')
  vim.cmd('Ctxls diff')
  shown('diff', '\n+Hello. The time is')
  vim.cmd('silent undo')
  shown('diff', 'No unsaved changes')
  shown('preview', saved .. '\n\n')
  jump_from('Safety comes ahead', 'base.md', 'Safety comes ahead')
  jump_from('reuse ends', 'agent.yaml', '{{ now }}')
end)

check.test('agent and model switch, with completion', function()
  assert(vim.deep_equal(vim.fn.getcompletion('Ctxls ', 'cmdline'), { 'agent', 'diff', 'fix', 'model', 'preview' }))
  assert(vim.list_contains(vim.fn.getcompletion('Ctxls model gpt', 'cmdline'), 'gpt-5'))
  vim.cmd('Ctxls model gpt-5')
  shown('preview', '· gpt-5 ·')
  will_pick('default')
  vim.cmd('Ctxls model')
  shown('preview', '· claude-sonnet-4-6 ·')

  -- Made behind Neovim's back, as a branch switch would.
  vim.fn.writefile({ 'name: sales', 'model: gpt-5', 'system_prompt: You sell bicycles.' }, support .. '/sales.yaml')
  check.wait('the new agent', function()
    return vim.fn.getcompletion('Ctxls agent sa', 'cmdline')[1] == 'sales'
  end)
  vim.cmd('Ctxls agent sales')
  shown('preview', 'You sell bicycles.')
  vim.wait(200)
  shown('preview', 'You sell bicycles.')
  vim.cmd('Ctxls agent nobody')
  check.said('no agent is named "nobody"')

  vim.cmd.edit(support .. '/prompts/base.md')
  shown('preview', 'Prefix of support')
  vim.cmd.edit(support .. '/agent.yaml')
end)

check.test('code actions open the preview and the page of a rule', function()
  vim.cmd.only()
  go_to_diagnostic('tool-order')
  will_pick('Preview')
  vim.lsp.buf.code_action()
  shown('preview', 'Prefix of support')
  will_pick('Explain')
  vim.lsp.buf.code_action()
  shown('rule', '# tool-order')
  vim.cmd.only()
end)

check.test('each fix of the manifest clears its diagnostic', fix_all_four)

vim.cmd.edit(check.project('deep-agent') .. '/agent.py')

check.test('a DeepAgents app has a hover and a live preview', function()
  go_to_diagnostic('dynamic-prompt')
  assert(hover('You help the engineer'):find('system prompt', 1, true))
  type_and_see_the_hash_change('You help the engineer')
  jump_from('Never restart', 'agent.py', 'Never restart')
  vim.cmd.only()
end)

check.test('each fix of the DeepAgents app clears its diagnostic', fix_all_four)

check.test(':Ctxls fix applies the safe fixes', function()
  vim.cmd.edit(check.project('deep-agent') .. '/agent.py')
  go_to_diagnostic('tool-order')
  vim.cmd('Ctxls fix')
  check.said('safe fix')
  check.wait('tool-order clear', function()
    return not diagnostic('tool-order')
  end)
  assert(diagnostic('dynamic-prompt'))
end)

check.test('other files are left alone', function()
  vim.fn.writefile({ '# Changes' }, support .. '/CHANGELOG.md')
  vim.cmd.edit(support .. '/CHANGELOG.md')
  check.wait('the client', function()
    return vim.lsp.get_clients({ bufnr = 0 })[1]
  end)
  vim.cmd('Ctxls')
  check.said('not part of an agent')
  assert(require('ctxls').statusline() == '' and not vim.lsp.inlay_hint.is_enabled({ bufnr = 0 }))
end)

check.test(':checkhealth and :help work', function()
  vim.cmd('checkhealth ctxls')
  check.wait('a healthy report', function()
    return check.text(0):find('OK ctxls .*OK Running for') and not check.text(0):find('ERROR')
  end)
  vim.cmd.help('ctxls')
  assert(vim.fn.expand('%:t') == 'ctxls.txt')

  local copy = vim.fn.tempname()
  vim.fn.mkdir(copy)
  vim.fn.writefile(vim.fn.readfile('doc/ctxls.txt'), copy .. '/ctxls.txt')
  vim.cmd.helptags(copy)
  assert(vim.deep_equal(vim.fn.readfile(copy .. '/tags'), vim.fn.readfile('doc/tags')), 'run :helptags doc')
end)
