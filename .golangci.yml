version: "2"
run:
  build-tags: [integration]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, nolintlint, unconvert, wastedassign]
  exclusions:
    # Errors from Close, Remove and printing, where nothing can be done about them.
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
