// Package buildtest tests build.sh and the ways to install uvgo. The tests
// compile libuv several times, so they sit behind a build tag, which .ci/run
// and "./build.sh test --full" set:
//
//	go test -tags buildtest ./internal/buildtest
//
// They need Debian with git, curl, libuv1-dev and MinGW.
package buildtest
