# A finding can span files, so both hooks check the whole project, which is quick.
- id: ctxls
  name: ctxls check
  description: Find what spoils an AI agent's prompt cache.
  entry: ctxls check
  language: golang
  pass_filenames: false
  types: [text]

- id: ctxls-system
  name: ctxls check
  description: The same, with a ctxls that is already on PATH.
  entry: ctxls check
  language: system
  pass_filenames: false
  types: [text]
