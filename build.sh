#!/usr/bin/env bash
# Gets and builds libuv, then runs, tests, lints or benchmarks uvgo.
set -eo pipefail
unset CDPATH

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)

source "$root/scripts/common.sh"
source "$root/scripts/tools.sh"
source "$root/scripts/target.sh"
source "$root/scripts/zig.sh"
source "$root/scripts/source.sh"
source "$root/scripts/libuv.sh"
source "$root/scripts/cgo.sh"
source "$root/scripts/modules.sh"
source "$root/scripts/emulator.sh"
source "$root/scripts/run.sh"
source "$root/scripts/test.sh"
source "$root/scripts/lint.sh"

usage() {
	cat <<'END'
Usage: ./build.sh [OPTIONS] [COMMAND]

Commands:
  (none)                    build libuv; after that, plain go build and go test link it
  run [EXAMPLE [ARGS...]]   build and run a program from examples/ (default: tour)
  exec PROGRAM [ARGS...]    run a program of your own that was built for the target
  test [PACKAGES] [FLAGS]   run go test with FLAGS (default: every package of every module)
  bench [NAME] [FLAGS]      run the benchmarks in bench/ on a release build of libuv
  lint                      check the Go, C, JavaScript and shell code, for this system and Windows
  compile                   compile and vet every package for the target, and run nothing
  env                       print the export lines that let another module link this libuv
  fetch                     only get libuv's source

Options:
  --target OS/ARCH   cross-compile; windows/amd64 runs under Wine, linux/arm64 under qemu-user
  --prefix DIR       keep libuv and all other output in DIR, and write nothing here
  --release          build libuv without its asserts
  --race             use the race detector (run, test)
  --asan             use AddressSanitizer, in libuv too (run, test)
  --full             add the long tests, npm packages, Chromium, the build's own tests,
                     Wine, linux/arm64 and the compiles for macOS and the BSDs (test)

Environment:
  LIBUV_SRC          a folder or tarball of libuv to build, in place of the distribution's
  UVGO_NODE          the node that bench compares with, in place of conda-forge's Node 26
  CC                 the C compiler for the system that GOOS and GOARCH name

docs/install.md has the details.
END
}

command='' host='' target='' prefix='' variant='' full='' cannot_link='' cmake_tools=() go_flags=() needs=() args=()
while (($#)); do
	case $1 in
	-h | --help) usage && exit ;;
	--target=* | --prefix=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
	--target)
		[[ $2 ]] || die "--target needs OS/ARCH, such as windows/amd64"
		target=$2 && shift
		;;
	--prefix)
		[[ $2 ]] || die "--prefix needs a folder"
		prefix=$2 && shift
		;;
	--release) variant=release ;;
	--asan) variant=asan go_flags+=(-asan) ;;
	--race) go_flags+=(-race) ;;
	--full) full=1 ;;
	*)
		case $command in
		'')
			[[ $1 != -* ]] || die "unknown option $1; see ./build.sh --help"
			command=$1
			;;
		test) args+=("$1") ;;
		# What follows belongs to the program, even if it looks like an option above.
		run | exec | bench) args=("$@") && break ;;
		*) die "$command does not take $1; see ./build.sh --help" ;;
		esac
		;;
	esac
	shift
done
[[ -z $full || $command == test ]] || die "--full goes with the test command"

case $command in
'') build_only ;;
run) run_example "${args[@]}" ;;
test) run_tests "${args[@]}" ;;
exec) run_program "${args[@]}" ;;
bench) run_bench "${args[@]}" ;;
lint) lint ;;
compile) compile ;;
env) print_env ;;
fetch) fetch ;;
*) die "unknown command $command; see ./build.sh --help" ;;
esac
