version: "2"

run:
  build-tags: [hosts, browser, system, release, wine]

linters:
  default: standard
  enable:
    - bidichk
    - copyloopvar
    - errorlint
    - gochecknoinits
    - gocritic
    - intrange
    - modernize
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling # unchecked prints and closes

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
