# Packs the current folder's Markdown files, waits 5 s, checks the archive in two ways,
# and keeps it only once you approve: lull workflow signal ID approved
name: approved-archive
deadline: 2d
steps:
  - name: pack
    pipefail: true
    errexit: true
    run: |
      archive=$(mktemp)
      find . -maxdepth 1 -name '*.md' | tar czf "$archive" -T -
      printf '%s' "$archive" > "$LULL_OUTPUT"
  - sleep: 5s
  - parallel:
      - name: test
        run: gzip -t "$(cut -d '"' -f 4 "$LULL_STEPS")"
      - name: list
        run: tar tzvf "$(cut -d '"' -f 4 "$LULL_STEPS")"
  - wait: { signal: approved, timeout: 1d }
  - name: keep
    run: mv "$(cut -d '"' -f 4 "$LULL_STEPS")" notes.tgz
