# Static archives for Linux, macOS and Windows. To build them all into dist/:
#
#   goreleaser release --snapshot --clean
version: 2
project_name: reviewtest

builds:
  - main: ./cmd/reviewtest
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags:
      - -s -w -X github.com/reviewtest/reviewtest/internal/cli.version={{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README*, docs/**, schemas/*.json]

checksum:
  name_template: checksums.txt

release:
  draft: true
