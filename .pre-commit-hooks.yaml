# A finding can span files, so the hook checks the whole project, which is quick.
- id: ctxls
  name: ctxls check
  description: Find what spoils an AI agent's prompt cache.
  entry: ctxls check
  language: golang
  pass_filenames: false
  types: [text]
