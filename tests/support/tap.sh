# shellcheck shell=bash
# For test scripts. Each function named test_* is a case, and runs in an empty folder of its own.
# A command that fails ends the case, so a script that sources this must not set -e itself.

fail() {
  echo "$*"
  exit 1
}

# expect_status STATUS COMMAND...: runs the command into the files `stdout` and `stderr`.
expect_status() {
  local wanted=$1 status=0
  shift
  "$@" >stdout 2>stderr || status=$?
  ((status == wanted)) || fail "$* ended with $status, not $wanted: $(cat stdout stderr)"
}

# expect_lines FILE LINE...: the file is exactly these lines.
expect_lines() {
  diff -u <(printf '%s\n' "${@:2}") "$1"
}

# expect_mentions FILE TEXT...
expect_mentions() {
  local text
  for text in "${@:2}"; do
    grep -qF -- "$text" "$1" || fail "$1 does not mention $text: $(cat "$1")"
  done
}

expect_empty() {
  [[ -f $1 && ! -s $1 ]] || fail "$1 is not empty: $(cat "$1")"
}

run_cases() {
  local name number=0 failures=0 folder result
  for name in $(compgen -A function test_); do
    number=$((number + 1))
    folder=$(mktemp -d)
    mkdir "$folder/case"
    # Not the condition of an `if`, where bash would ignore -e.
    (
      set -euo pipefail
      cd "$folder/case"
      "$name"
    ) >"$folder/log" 2>&1 </dev/null
    result=$?
    if ((result == 0)); then
      echo "ok $number $name"
    else
      sed 's/^/# /' "$folder/log"
      echo "not ok $number $name"
      failures=$((failures + 1))
    fi
    rm -rf "$folder"
  done
  echo "1..$number"
  ((number > 0 && failures == 0))
}
