version: "2"

run:
  build-tags: [buildtest]
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
      # A directive may be needed on one system only.
      allow-unused: true
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: error-strings
        - name: indent-error-flow
        - name: receiver-naming
  exclusions:
    # Unchecked errors from Close, printing and os.Remove.
    presets: [std-error-handling]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
