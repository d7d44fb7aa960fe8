---
base: lua51
globals:
  vim:
    any: true
  # selene's Lua 5.1 asks for a message, and lacks the methods of files.
  assert:
    args:
      - type: any
      - type: any
        required: false
  io.stdout:
    any: true
  io.stderr:
    any: true
