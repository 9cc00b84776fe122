- id: secrets-guard
  name: secrets-guard
  description: Stops a commit that adds a secret or a secret file.
  entry: secretsctl scan --staged
  language: golang
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"

- id: secrets-guard-system
  name: secrets-guard
  description: The same, with the secretsctl that is already installed.
  entry: secretsctl scan --staged
  language: system
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
