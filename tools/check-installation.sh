#!/usr/bin/env bash
# Installs the package as its users do, in empty folders outside the checkout, and tries each installation.
# It needs the registry, and a built checkout. The git URL has only what is committed.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export npm_config_audit=false npm_config_fund=false npm_config_prefer_offline=true npm_config_loglevel=error

# sqlite3's installer runs as ever, but finds the checkout's binary where it looks before it downloads or
# compiles one. With --unassisted it does not.
if [ "${1:-}" != --unassisted ]; then
  export npm_config_sqlite3_local_prebuilds=$scratch
  name=$(cd "$checkout" && node -p '`sqlite3-v${require("sqlite3/package.json").version}-napi-v6-${process.platform}-${process.arch}`')
  tar -czhf "$scratch/$name.tar.gz" --hard-dereference -C "$checkout/node_modules/sqlite3" build/Release/node_sqlite3.node
fi

try() {
  echo "Installing $2"
  mkdir "$scratch/$1" && cd "$scratch/$1"
  echo '{ "type": "module" }' >package.json
  npm install "$2" @types/node@20
  cp "$checkout/tools/installed-use.ts" .
  node "$checkout/node_modules/typescript/bin/tsc" --strict --module nodenext --target es2023 installed-use.ts
  node installed-use.js
}

cd "$checkout"
# Without prepack, which would only build again.
try tarball "$scratch/$(npm pack --ignore-scripts --pack-destination "$scratch")"
try git "git+file://$checkout#$(git -C "$checkout" rev-parse HEAD)"
