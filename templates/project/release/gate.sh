#!/usr/bin/env bash
# gate.sh OUT CLI...
# Fails if the CLI would break a caller of the last release, unless its version announces that.
# Writes OUT/manifest.json, and the report as OUT/changes.md if there is an earlier release.
set -euo pipefail
out=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

github() {
    curl --fail --silent --show-error --location --retry 3 \
        --header "Authorization: Bearer $GH_TOKEN" "$@"
}

"$@" codegen --lang manifest --out "$work/new" >/dev/null
mkdir -p "$out"
cp "$work/new/manifest.json" "$out"

page=1
while true; do
    github "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/releases?per_page=100&page=$page" >"$work/page"
    jq '.[]' "$work/page" >>"$work/releases"
    count=$(jq length "$work/page")
    if [ "$count" -lt 100 ]; then break; fi
    page=$((page + 1))
done

# The highest full release that is not above this version, so that a fix to 1.x is not held to 2.0.
version=$(jq --raw-output .version "$out/manifest.json")
url=$(jq --slurp --raw-output --arg version "$version" '
    def numbers: first(scan("([0-9]+)\\.([0-9]+)\\.([0-9]+)")) | map(tonumber);
    map(select((.draft or .prerelease) | not)
        | {at: (.tag_name | numbers), url: (.assets[] | select(.name == "manifest.json").url)}
        | select(.at <= ($version | numbers)))
    | max_by(.at).url // empty' "$work/releases")
if [ -z "$url" ]; then
    echo "::notice::No release up to $version has a manifest.json, so nothing was compared."
    exit 0
fi

github --header 'Accept: application/octet-stream' "$url" >"$work/old.json"
status=0
"$@" codegen --lang manifest --against "$work/old.json" --notes "$out/changes.md" --semver --no-json ||
    status=$?
if [ -f "$out/changes.md" ]; then cat "$out/changes.md" >>"${GITHUB_STEP_SUMMARY:-/dev/null}"; fi
exit "$status"
