#!/usr/bin/env bash
# Fails if src/api.catalog is behind the API's document. Run it in the project's folder.
set -euo pipefail
document=$(python3 -c 'import tomllib
print(tomllib.loads(open("agent-cli.toml", encoding="utf-8-sig").read()).get("document", ""))')

if [[ $document != http://* && $document != https://* && ! -f $document ]]; then
    echo "::warning::The catalog was not checked, as the document that agent-cli.toml names is not in" \
        "the repository. Commit it, and run 'cargo agent-cli import --from PATH'."
    exit 0
fi

# Another release of the tool may import differently, so it comes from where the SDK does.
sdk=$(cargo metadata --locked --format-version 1 | jq 'first(.packages[] | select(.name == "agent-cli-sdk"))')
field() { jq --raw-output "$1" <<<"$sdk"; }
source=$(field .source)
case $source in
git+*)
    url=${source#git+}
    from=(--git "${url%%[?#]*}" --rev "${url##*#}")
    ;;
null) from=(--path "$(dirname "$(field .manifest_path)")/../codegen/cli") ;;
*) from=(--version "$(field .version)") ;;
esac
tool=$(mktemp -d)
trap 'rm -rf "$tool"' EXIT
cargo install --locked --debug --root "$tool" "${from[@]}" cargo-agent-cli
"$tool/bin/cargo-agent-cli" import --check --no-json
