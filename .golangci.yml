version: "2"
run:
  build-tags: [screenshot]
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    errcheck:
      exclude-functions: [(*os.File).Close, (*github.com/fsnotify/fsnotify.Watcher).Close]
    misspell:
      ignore-rules: [cancelled, cancelling, colour, colours, modelled, labelled, misspelt, behaviour, neighbours]
  exclusions:
    paths: [node_modules]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
