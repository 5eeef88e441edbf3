version: "2"
run:
  timeout: 20m
linters:
  enable: [bodyclose, copyloopvar, errorlint, gocritic, gocyclo, misspell, nilnesserr, unconvert, usestdlibvars, wastedassign]
  settings:
    gocyclo:
      min-complexity: 20
    misspell:
      locale: ""
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
