# Builds libuv for the target, unless that build is already there.

# prepare makes libuv ready for the go command. It sets $dist to the build's
# folder, or to nothing when the system's library is used.
prepare() {
	select_target
	select_folders
	# One list, so that someone who is not root is given one command to run.
	local tools=("${target_tools[@]}" "${needs[@]}" "$@")
	if has apt-get; then
		tools+=(cmake:cmake make:make)
		[[ -e $src || $LIBUV_SRC ]] || tools+=(dpkg-source:dpkg-dev)
	fi
	need "${tools[@]}"

	get_source
	if [[ -e $src ]]; then
		build_libuv
	else
		use_system_libuv
	fi
	connect_cgo
}

# build_only is what build.sh does without a command.
build_only() {
	prepare
	say "libuv $libuv_version for $target is ready${dist:+ in $dist}"
}

build_libuv() {
	local name=${GOOS}_$GOARCH${variant:+_$variant} cflags
	dist=$home/dist/$name
	case $variant in
	release) cflags='-O2 -g -DNDEBUG' ;;
	asan) cflags='-O1 -g -fsanitize=address -fno-omit-frame-pointer' ;;
	*) cflags='-O2 -g' ;;
	esac
	local inputs
	inputs="$CC $cflags $(source_checksum)"
	is_built && return

	need cmake:cmake make:make
	say "building libuv $libuv_version for $target${variant:+ ($variant)}"
	open_scratch "$home"
	# The build type None adds no flags, so libuv keeps its asserts unless $cflags drops them.
	local options=("-DUVGO_LIBUV_SOURCE=$src" -DCMAKE_BUILD_TYPE=None "-DCMAKE_C_FLAGS=$cflags" "${cmake_tools[@]}")
	if [[ $target != "$host" ]]; then
		options+=("-DCMAKE_SYSTEM_NAME=$(cmake_system)")
		options+=(-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY)
	fi
	if ! quietly cmake -S "$root" -B "$scratch/build" -G 'Unix Makefiles' "${options[@]}" ||
		! quietly cmake --build "$scratch/build" --parallel "$(getconf _NPROCESSORS_ONLN)" ||
		! quietly cmake --install "$scratch/build" --prefix "$scratch/$name"; then
		die "could not build $src with $CC; the cause is above"
	fi
	(cd "$scratch/$name" && cmake -E sha256sum lib/libuv.a | cut -d' ' -f1 >sha256)
	printf '%s\n' "$inputs" >"$scratch/$name/inputs"

	if ! is_built; then
		mkdir -p "$home/dist"
		[[ ! -e $dist ]] || mv "$dist" "$scratch/stale"
		publish "$scratch/$name" "$home/dist"
	fi
	close_scratch
}

is_built() {
	[[ -f $dist/lib/libuv.a && -f $dist/include/uv.h && $(cat "$dist/inputs" 2>/dev/null) == "$inputs" ]]
}

# source_checksum goes by content: a checkout or a copy changes times, not code.
source_checksum() {
	(cd "$src" && cksum <"$root/CMakeLists.txt" && find CMakeLists.txt include src -type f -exec cksum {} +) |
		LC_ALL=C sort | cksum
}

use_system_libuv() {
	[[ $target == "$host" && $variant != asan ]] || die_without_source
	local compiler macros cure
	read -ra compiler <<<"$CC $CGO_CFLAGS"
	[[ $GOOS == linux ]] || compiler+=(-I/opt/homebrew/include -I/usr/local/include)
	cure="set LIBUV_SRC to a folder or tarball of libuv $(pinned version) or later, or install such a release"
	cure+=" with its headers (Debian: apt-get install libuv1-dev; Homebrew: brew install libuv)"

	macros=$("${compiler[@]}" -E -dM -x c - <<<'#include <uv.h>' 2>/dev/null) ||
		die "no source for libuv, and the system has no uv.h; $cure"
	libuv_version=$(header_version <<<"$macros")
	is_supported "$libuv_version" || die "the system's libuv is $libuv_version, which is too old; $cure"
	say "no source for libuv, so using the system's library"
	dist=''
}
