#!/usr/bin/env bash
# publish-npm.sh FOLDER
# Publishes the npm packages in FOLDER, for anyone to install. It skips those that are published
# already, so it can be run again after a failure.
set -euo pipefail
cd "$1"

field() { tar -xzOf "$1" package/package.json | jq --raw-output "$2"; }

# Prints nothing if the registry has no such package.
published_version() { npm view "$1" version 2>/dev/null || true; }

publish() {
    local name version latest
    name=$(field "$1" .name)
    version=$(field "$1" .version)
    latest=$(published_version "$name")
    if [ -n "$(published_version "$name@$version")" ]; then
        echo "$name@$version is published already"
    elif ! printf '%s\n' "${latest%%-*}" "$version" | sort -V -C; then
        # A fix to an earlier series must not become `latest`.
        npm publish "$1" --access public --tag backport
    else
        npm publish "$1" --access public
    fi
}

# The main package goes last, so that nobody installs it before its binary is there.
for is_platform in true false; do
    for tarball in ./*.tgz; do
        has_os=$(field "$tarball" 'has("os")')
        if [ "$has_os" = "$is_platform" ]; then publish "$tarball"; fi
    done
done
