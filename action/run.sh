#!/usr/bin/env bash
# The GitHub Action's check: prints the findings, writes them as SARIF, and exits as the command does.
set -euo pipefail

# each_line TEXT [PREFIX]: adds each line that is not blank to the arguments.
each_line() {
  local line
  while read -r line; do
    line=${line%$'\r'}
    [[ -z $line ]] || arguments+=("${2:-}$line")
  done <<<"$1"
}

arguments=("--fail-on=$INPUT_FAIL_ON")
each_line "$INPUT_EXCLUDE" --exclude=
each_line "$INPUT_BASELINE" --baseline=
each_line "$INPUT_POLICY" --policy=
each_line "$INPUT_ENCODING" --encoding=
case $INPUT_COMMAND in
  scan)
    arguments+=(--)
    each_line "${INPUT_PATHS:-.}"
    ;;
  # A pull request chooses the servers' commands, so none is started.
  audit) arguments+=(--scope=project --no-start) ;;
  *)
    echo "error: the command must be scan or audit" >&2
    exit 2
    ;;
esac

bartizan=(node "$GITHUB_ACTION_PATH/dist/cli.cjs" "$INPUT_COMMAND")
sarif=$(mktemp -d "$RUNNER_TEMP/bartizan-XXXXXX")/bartizan.sarif
# The run below gives the same errors and status.
"${bartizan[@]}" --format=sarif "${arguments[@]}" >"$sarif" 2>/dev/null || true
[[ ! -s $sarif ]] || echo "sarif-file=$sarif" >>"$GITHUB_OUTPUT"

# The runner obeys lines such as `::add-mask::` in the log, and an excerpt is someone else's text.
token=$(node --print 'crypto.randomUUID()')
echo "::stop-commands::$token"
status=0
"${bartizan[@]}" "${arguments[@]}" 2>&1 || status=$?
echo "::$token::"
exit "$status"
