#!/usr/bin/env bash
# Fails if the working tree breaks the exported API that a published module had
# at COMMIT. It needs the project's git history, and the system's libuv headers.
#
# Usage: scripts/apidiff.sh [COMMIT]    the default is the last release
set -eo pipefail
unset CDPATH

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
source "$root/scripts/common.sh"

release=${1:-0ddca1c}
apidiff=golang.org/x/exp/cmd/apidiff@v0.0.0-20261211212107-2c960c75c82f

git -C "$root" cat-file -e "$release^{commit}" ||
	die "commit $release is not here; use a git clone with its whole history"
open_scratch "${TMPDIR:-/tmp}"
mkdir "$scratch/release"
git -C "$root" archive "$release" | tar -x -C "$scratch/release"
GOBIN=$scratch go install "$apidiff"

# write_api FOLDER FILE saves the API of the module in the folder.
write_api() { (cd "$1" && "$scratch/apidiff" -m -w "$2" "$(go list -m)"); }

status=0
for module in . nodeish/gojaloop; do
	write_api "$scratch/release/$module" "$scratch/old"
	write_api "$root/$module" "$scratch/new"
	# apidiff succeeds whatever it finds. On stderr it names each internal package that it skips.
	breaks=$("$scratch/apidiff" -m -incompatible "$scratch/old" "$scratch/new" 2>"$scratch/log") || die "$(<"$scratch/log")"
	if [[ $breaks ]]; then
		say "the module in $module breaks the API of $release:"$'\n'"$breaks"
		status=1
	else
		say "the module in $module keeps the API of $release"
	fi
done
exit "$status"
