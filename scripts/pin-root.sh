#!/usr/bin/env bash
# Makes nodeish/gojaloop require the root module at the newest commit that HEAD
# shares with BRANCH. A commit that is not yet there may be rebased, and would
# then be one that nobody can fetch.
#
# Usage: scripts/pin-root.sh [BRANCH]    the default is main
set -eo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../nodeish/gojaloop"

commit=$(git merge-base HEAD "${1:-main}")
time=$(TZ=UTC git log -1 --no-show-signature --format=%cd --date=format-local:%Y%m%d%H%M%S "$commit")
version=v0.0.0-$time-${commit:0:12}

go mod edit -require "github.com/uvgo-dev/uvgo@$version"
go mod tidy
echo "$version"
