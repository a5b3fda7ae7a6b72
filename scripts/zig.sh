# zig cc as the cross compiler for macOS and the BSDs.

# The systems whose C headers come with this release of Zig.
zig_package='zig=0.15.2'
zig_targets=(darwin/arm64 darwin/amd64 freebsd/amd64 netbsd/amd64)

# select_zig sets $CC, $cmake_tools and $cannot_link for $target.
select_zig() {
	[[ " ${zig_targets[*]} " == *" $target "* ]] ||
		die "no cross compiler is known for $target; use windows/amd64, linux/arm64 or one of" \
			"${zig_targets[*]}, or set GOOS, GOARCH and CC yourself"

	local os=${target%/*} cpu=x86_64 zig
	[[ $target != */arm64 ]] || cpu=aarch64
	zig=$(conda_package "$zig_package")
	local triple=$cpu-${os/darwin/macos} bin=$zig/wrappers

	# Unless told otherwise, zig cc compiles in checks that need Zig's own runtime.
	zig_wrapper "$triple-cc" cc -target "$triple" -fno-sanitize=undefined
	zig_wrapper ar ar
	zig_wrapper ranlib ranlib
	CC=$bin/$triple-cc
	cmake_tools=("-DCMAKE_AR=$bin/ar" "-DCMAKE_RANLIB=$bin/ranlib")
	# Zig has neither macOS's libresolv and frameworks nor NetBSD's libkvm.
	[[ $os == freebsd ]] || cannot_link=1
}

# zig_wrapper NAME ARGS... makes "zig ARGS..." a program, because CMake takes no arguments with ar.
zig_wrapper() {
	[[ ! -x $bin/$1 ]] || return 0
	mkdir -p "$bin"
	printf '#!/usr/bin/env bash\nexec %q %s "$@"\n' "$zig/bin/zig" "${*:2}" >"$bin/$1"
	chmod +x "$bin/$1"
}
