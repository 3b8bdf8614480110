#!/usr/bin/env bash
# release-text.sh CHANGES
# Prints the text of a release: the gate's report in the file CHANGES, if there is one, and then
# cargo-dist's text, which is read from stdin.
set -euo pipefail

# GitHub limits the length of that text. The whole report is attached in any case.
if [ -f "$1" ] && [ "$(wc -c <"$1")" -gt 60000 ]; then
    printf 'What has changed for callers is in changes.md, below.\n\n'
elif [ -f "$1" ]; then
    cat "$1"
    echo
fi

if grep --quiet '^ *publish-homebrew-formula:' .github/workflows/release.yml; then
    cat
else
    # cargo-dist offers `brew install` even while the formula goes to no tap.
    sed '/^### .*Homebrew$/,/^```$/d'
fi
