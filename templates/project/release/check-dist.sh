#!/usr/bin/env bash
# Fails unless cargo-dist accepts the project, and release.yml is what it would write today.
set -euo pipefail
version=$(python3 -c 'import tomllib
print(tomllib.loads(open("dist-workspace.toml", encoding="utf-8-sig").read())["dist"]["cargo-dist-version"])')

if [ ! -f .github/workflows/release.yml ]; then
    echo "::error::.github/workflows/release.yml is missing, so a tag would release nothing." \
        "Run 'cargo install --locked cargo-dist@$version' and 'cargo agent-cli add-release', and commit the result."
    exit 1
fi
if ! command -v dist >/dev/null; then
    curl --proto '=https' --fail --silent --show-error --location \
        "https://github.com/axodotdev/cargo-dist/releases/download/v$version/cargo-dist-installer.sh" | sh
fi
if ! dist plan; then
    echo "::error::cargo-dist does not accept the project. If release.yml is out of date, run 'dist generate'."
    exit 1
fi
