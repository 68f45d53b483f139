# Counts the test cases in meson's testlog.json. A program that prints TAP holds a case for each of its
# results, and any other is one case. A crash or a time-out is a failure even if no result says so.

def lines($pattern): [.stdout // "" | split("\n")[] | select(test($pattern))] | length;

def tally:
  lines("^ok .*# SKIP") as $skipped
  | (lines("^ok ") - $skipped) as $passed
  | if .result == "OK" then { passed: ([$passed, 1] | max), failed: 0, skipped: $skipped }
    elif .result == "SKIP" then { passed: 0, failed: 0, skipped: ([$skipped, 1] | max) }
    else { passed: $passed, failed: ([lines("^not ok "), 1] | max), skipped: $skipped }
    end;

def total(field): map(field) | add // 0;

map(tally)
| "\(total(.passed)) passed, \(total(.failed)) failed"
  + if total(.skipped) > 0 then ", \(total(.skipped)) skipped" else "" end
