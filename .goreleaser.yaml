# See docs/releasing.md.
version: 2
project_name: secrets-guard

before:
  hooks: [scripts/release/completions.sh]

builds:
  - &command
    id: secrets-guard
    main: ./cmd/secrets-guard
    binary: bin/secrets-guard
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=false]
    ldflags: ["-s -w -X secrets-guard/internal/process.Version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post: ['scripts/release/checksum.sh "{{ .Path }}" dist/checksums/{{ .Os }}_{{ .Arch }}']
  - { <<: *command, id: secrets-redact, main: ./cmd/secrets-redact, binary: bin/secrets-redact }
  - { <<: *command, id: safe-env, main: ./cmd/safe-env, binary: bin/safe-env }
  - { <<: *command, id: secretsctl, main: ./cmd/secretsctl, binary: bin/secretsctl }

archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    format_overrides:
      - { goos: windows, formats: [zip] }
    files:
      - "*.md"
      - LICENSE
      - docs/*.md
      - '*install.{{ if eq .Os "windows" }}ps1{{ else }}sh{{ end }}'
      - 'scripts/secretsctl.{{ if eq .Os "windows" }}ps1{{ else }}sh{{ end }}'
      - { src: "dist/checksums/{{ .Os }}_{{ .Arch }}/*", dst: bin, strip_parent: true }
      - { src: bin/completions/*, dst: completions, strip_parent: true }

nfpms:
  - formats: [deb, rpm]
    file_name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    description: Keeps secrets out of coding agents' context
    maintainer: The secrets-guard authors
    license: MIT
    section: devel
    bindir: /usr # the commands' names start with bin/
    mtime: "{{ .CommitDate }}"
    scripts:
      postinstall: scripts/release/postinstall.sh
    contents:
      - { src: scripts/release/packaged, dst: /usr/share/secrets-guard/packaged }
      - { src: LICENSE, dst: /usr/share/doc/secrets-guard/copyright }
      - { src: docs/*.md, dst: /usr/share/doc/secrets-guard/ }
      - { src: bin/completions/secretsctl.bash, dst: /usr/share/bash-completion/completions/secretsctl }
      - { src: bin/completions/secretsctl.fish, dst: /usr/share/fish/vendor_completions.d/secretsctl.fish }
      - { src: bin/completions/_secretsctl, dst: /usr/share/zsh/vendor-completions/_secretsctl, packager: deb }
      - { src: bin/completions/_secretsctl, dst: /usr/share/zsh/site-functions/_secretsctl, packager: rpm }
      - { dst: /usr/share/secrets-guard, type: dir, packager: rpm }
      - { dst: /usr/share/doc/secrets-guard, type: dir, packager: rpm }

sboms:
  - artifacts: archive
    args: [$artifact, --output, spdx-json=$document]
    env: [SYFT_CHECK_FOR_APP_UPDATE=false]

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ incpatch .Version }}-snapshot"

changelog:
  disable: true

release:
  disable: true # the files stay in dist/
