#!/usr/bin/env bash
# publish-npm.sh FOLDER
# Publishes the npm packages in FOLDER, for anyone to install. It skips those that are published
# already, so it can be run again after a failure.
set -euo pipefail
cd "$1"

field() { tar -xzOf "$1" package/package.json | jq --raw-output "$2"; }

publish() {
    local package published
    package=$(field "$1" '.name + "@" + .version')
    if published=$(npm view "$package" version 2>/dev/null) && [ -n "$published" ]; then
        echo "$package is published already"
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
