version: "2"

run:
  build-tags: [buildtest]
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
  settings:
    depguard:
      # Imports point one way: modules, then nodeish, then uv, then internal.
      # A file must pass every rule that names it.
      rules:
        internal:
          files:
            - ${config-path}/internal/**
            - "!${config-path}/internal/*test/**"
            - "!${config-path}/internal/nodetrace/**"
            - "!$test"
          list-mode: strict
          allow: [$gostd, github.com/uvgo-dev/uvgo/internal/]
        uv:
          files: ["${config-path}/uv/**", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/uvgo-dev/uvgo/internal/, github.com/uvgo-dev/uvgo/uv$]
        nodeish:
          files: ["${config-path}/nodeish/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/uvgo-dev/uvgo/internal/, github.com/uvgo-dev/uvgo/uv$]
        standard-library-only:
          files: ["${config-path}/internal/fifo/**", "${config-path}/nodeish/http1/**", "!$test"]
          list-mode: strict
          allow: [$gostd]
        # The helpers of tests import upward, and would carry anything past the rules above.
        no-test-helpers:
          files:
            - ${config-path}/**
            - "!${config-path}/internal/*test/**"
            - "!${config-path}/internal/nodetrace/**"
            - "!$test"
          deny:
            - pkg: github.com/uvgo-dev/uvgo/internal/exhausttest
            - pkg: github.com/uvgo-dev/uvgo/internal/nodetrace
            - pkg: github.com/uvgo-dev/uvgo/internal/ordertest
            - pkg: github.com/uvgo-dev/uvgo/internal/uvtest

        # Our modules have no way into the runtime that a user's module lacks.
        modules:
          files: ["${config-path}/nodeish/*/**", "!${config-path}/nodeish/nodeishtest/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/uvgo-dev/uvgo/internal/
              desc: a module stands on the public API
          allow: [github.com/uvgo-dev/uvgo/internal/fifo]
        modules-and-their-tests:
          files: ["${config-path}/nodeish/*/**", "!${config-path}/nodeish/nodeishtest/**"]
          deny:
            - pkg: github.com/uvgo-dev/uvgo/internal/cbridge
            - pkg: github.com/uvgo-dev/uvgo/internal/loopcore
            - pkg: github.com/uvgo-dev/uvgo/internal/share
        extension-examples:
          files:
            - ${config-path}/examples/curl/**
            - ${config-path}/examples/hiredis/**
            - ${config-path}/examples/kv/**
          deny:
            - pkg: github.com/uvgo-dev/uvgo/internal/
              desc: this example proves that the public API is enough

        # Each module may import only those that its rule allows. gojaloop is above them all.
        lowest-modules:
          files: ["${config-path}/nodeish/stream/**", "${config-path}/nodeish/nodeishtest/**", "!$test"]
          deny: &modules
            - pkg: github.com/uvgo-dev/uvgo/nodeish/
              desc: that module is not below this one
        nodefs:
          files: ["${config-path}/nodeish/nodefs/**", "!$test"]
          list-mode: lax
          deny: *modules
          allow:
            - github.com/uvgo-dev/uvgo/nodeish/stream
        nodenet:
          files: ["${config-path}/nodeish/nodenet/**", "!$test"]
          list-mode: lax
          deny: *modules
          allow:
            - github.com/uvgo-dev/uvgo/nodeish/nodefs
            - github.com/uvgo-dev/uvgo/nodeish/stream
        nodehttp:
          files: ["${config-path}/nodeish/nodehttp/**", "!$test"]
          list-mode: lax
          deny: *modules
          allow:
            - github.com/uvgo-dev/uvgo/nodeish/http1
            - github.com/uvgo-dev/uvgo/nodeish/nodefs
            - github.com/uvgo-dev/uvgo/nodeish/nodenet
            - github.com/uvgo-dev/uvgo/nodeish/stream
        websocket:
          files: ["${config-path}/nodeish/websocket/**", "!$test"]
          list-mode: lax
          deny: *modules
          allow:
            - github.com/uvgo-dev/uvgo/nodeish/http1
            - github.com/uvgo-dev/uvgo/nodeish/nodehttp
            - github.com/uvgo-dev/uvgo/nodeish/nodenet
            - github.com/uvgo-dev/uvgo/nodeish/stream
        child:
          files: ["${config-path}/nodeish/child/**", "!$test"]
          list-mode: lax
          deny: *modules
          allow:
            - github.com/uvgo-dev/uvgo/nodeish/nodefs
            - github.com/uvgo-dev/uvgo/nodeish/nodenet
            - github.com/uvgo-dev/uvgo/nodeish/stream
        cluster:
          files: ["${config-path}/nodeish/cluster/**", "!$test"]
          list-mode: lax
          deny: *modules
          allow:
            - github.com/uvgo-dev/uvgo/nodeish/child
            - github.com/uvgo-dev/uvgo/nodeish/nodefs
            - github.com/uvgo-dev/uvgo/nodeish/nodenet
            - github.com/uvgo-dev/uvgo/nodeish/stream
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
