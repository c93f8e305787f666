# Packs the current folder's Markdown files, waits 5 s, checks the archive in two ways,
# and keeps it only once you approve: lull workflow signal ID approved
name: approved-archive
deadline: 2d
steps:
  - name: pack
    errexit: true
    # A failure or a cancel removes the half-written archive. In this folder, it can later be renamed in one step.
    run: |
      archive=$(mktemp notes-unapproved.XXXXXX)
      trap 'rm -f "$archive"' EXIT
      trap 'exit 143' HUP INT TERM
      tar czf "$archive" ./*.md
      printf '%s' "$archive" > "$LULL_OUTPUT"
      trap - EXIT
  - sleep: 5s
  - parallel:
      - name: test
        run: gzip -t "$(cut -d '"' -f 4 "$LULL_STEPS")"
      - name: list
        run: tar tzvf "$(cut -d '"' -f 4 "$LULL_STEPS")"
  - wait: { signal: approved, timeout: 1d }
  - name: keep
    run: mv "$(cut -d '"' -f 4 "$LULL_STEPS")" notes.tgz
