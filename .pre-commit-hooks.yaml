- id: docmancer-check
  name: Check team notes and agents' instructions
  entry: git-docmancer check --staged
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
