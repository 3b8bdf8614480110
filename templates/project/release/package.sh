#!/usr/bin/env bash
# package.sh ARCHIVES OUT
# Runs the gate, and makes wheels and npm packages in OUT from cargo-dist's archives.
# PLAN is cargo-dist's plan, and BINARY is the name of the CLI's executable.
set -euo pipefail
archives=$1
mkdir -p "$2"
out=$(cd "$2" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

jq --raw-output '.artifacts[] | select(.kind == "executable-zip") | [.target_triples[0], .name] | @tsv' \
    <<<"$PLAN" >"$work/targets"
for_wheels=()
for_npm=()
cli=
while read -r target archive; do
    mkdir "$work/$target"
    if [[ $archive == *.zip ]]; then
        python3 -m zipfile --extract "$archives/$archive" "$work/$target"
    else
        tar --extract --file "$archives/$archive" --directory "$work/$target" --strip-components 1
    fi
    executable=$work/$target/$BINARY
    if [[ $target == *-windows-* ]]; then executable+=.exe; fi
    for_wheels+=(--binary "$target=$executable")
    # npm would install this one where glibc is too old for it. The static one runs on any Linux.
    if [[ $target == *-linux-gnu && -f $archives/${archive/linux-gnu/linux-musl} ]]; then continue; fi
    for_npm+=(--binary "$target=$executable")
    if [[ $target == "$(uname -m)"-unknown-linux-* ]]; then cli=$executable; fi
done <"$work/targets"
if [ -z "$cli" ]; then
    echo "::error::The CLI packages itself, so dist-workspace.toml needs a target for Linux on $(uname -m)."
    exit 1
fi

bash "$(dirname "$0")/gate.sh" "$out" "$cli"
# npm runs other people's code.
unset GH_TOKEN

"$cli" codegen --lang python --with-binary "${for_wheels[@]}" --out "$work/python" >/dev/null
python3 "$work/python/build_wheels.py" "$out"

"$cli" codegen --lang typescript --with-binary "${for_npm[@]}" --out "$work/npm" >/dev/null
# Only the compiler is installed, a folder further up. In the package's own folder, npm would also
# fetch the platforms' packages, and until those are published their names are anyone's to take.
cd "$work"
jq '{devDependencies}' npm/package.json >package.json
npm install --ignore-scripts --no-audit --no-fund
cd npm
npm run build
npm pack --ignore-scripts --loglevel warn --pack-destination "$out" . ./platforms/*/

cd "$out"
sha256sum -- *.whl *.tgz >packages.sha256
