#!/usr/bin/env bash
# Runs ESLint on gojaloop's JavaScript and its tests, and tsc on the source and on the examples.
#
# Usage: scripts/js/check.sh [FOLDER...]    built-in modules, such as fs; the default is everything
set -eo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
cd "$root"

source "$root/scripts/common.sh"
source "$root/scripts/tools.sh"

PATH=$(conda_package nodejs=26)/bin:$PATH
NODE_PATH=$(npm_packages scripts/js)/node_modules
export NODE_PATH

builtins=nodeish/gojaloop/internal/node
# These run on Node itself.
scripts=(bench/peers/node/{start,gzip,compute,proxy,express,json,websocket}.js)
# These run in a browser.
pages=(examples/chat/page/*.js)
linted=(nodeish/gojaloop scripts/js interop/websocket "${pages[@]}" "${scripts[@]}") typed=("$builtins"/*/*.js)
if (($#)); then
	linted=("${@/#/$builtins/}") typed=()
	for folder; do typed+=("$builtins/$folder"/*.js); done
fi

status=0
"$NODE_PATH/.bin/eslint" --config scripts/js/eslint.config.js --max-warnings 0 "${linted[@]}" || status=1
tsc=("$NODE_PATH/.bin/tsc" --allowJs --checkJs --strict --noEmit --skipDefaultLibCheck --target es2024 --lib esnext --module node16)
"${tsc[@]}" "$builtins/globals.d.ts" "${typed[@]}" || status=1
(($#)) || "${tsc[@]}" --skipLibCheck --typeRoots "$NODE_PATH/@types" --types node "${scripts[@]}" || status=1
(($#)) || "${tsc[@]}" --lib esnext,dom "${pages[@]}" || status=1
(($#)) || "$NODE_PATH/.bin/tsc" --strict --noEmit --skipLibCheck --target es2024 --module node16 \
	--typeRoots "$NODE_PATH/@types" --types node examples/embed/app/*.ts || status=1
if grep -nE '@ts-(ignore|nocheck|expect-error)|@(type|param|returns|typedef|property) \{[^}]*\bany\b' "${typed[@]}" "${pages[@]}"; then
	say "these lines turn the type check off" && status=1
fi
exit "$status"
