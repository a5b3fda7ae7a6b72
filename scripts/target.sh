# Turns --target into GOOS, GOARCH and a C compiler.

# select_target exports the go command's settings for $target, and sets $host
# and $target_tools, the entries that "need" takes for the target's compiler.
select_target() {
	[[ -z $host ]] || return 0 # A second call would take the CC of the first for the user's.
	has go || die "missing go; install Go $(sed -n 's/^go //p' "$root/go.mod") or later and put it on PATH"
	[[ $CGO_ENABLED != 0 ]] || die "cgo is turned off, but libuv is a C library; set CGO_ENABLED=1"

	local host_os host_arch env_os env_arch default_cc
	{ read -r host_os && read -r host_arch && read -r env_os && read -r env_arch && read -r default_cc; } \
		< <(go env GOHOSTOS GOHOSTARCH GOOS GOARCH CC) || die "go env failed"
	host=$host_os/$host_arch
	target=${target:-$env_os/$env_arch}
	[[ $target =~ ^[a-z0-9]+/[a-z0-9]+$ ]] || die "--target $target is not OS/ARCH, such as windows/amd64"

	# A CC in the environment is meant for the environment's GOOS and GOARCH.
	[[ $target == "$env_os/$env_arch" ]] || CC='' default_cc=cc
	target_tools=()
	if [[ $CC ]]; then
		has "${CC%% *}" || die "CC is $CC, which is not installed; install it or unset CC"
	else
		case $target in
		"$host") CC=$default_cc target_tools=("${CC%% *}:gcc") ;;
		windows/amd64) CC=x86_64-w64-mingw32-gcc target_tools=("$CC:gcc-mingw-w64-x86-64-win32") ;;
		linux/arm64)
			CC=aarch64-linux-gnu-gcc
			target_tools=("$CC:gcc-aarch64-linux-gnu" /usr/aarch64-linux-gnu/include/stdio.h:libc6-dev-arm64-cross)
			;;
		*) select_zig ;;
		esac
	fi
	export GOOS=${target%/*} GOARCH=${target#*/} CGO_ENABLED=1 CC
}

# is_native_linux is true if the distribution's packages serve the target.
is_native_linux() { [[ $target == "$host" && $GOOS == linux ]]; }

# cmake_system prints CMake's name for $GOOS.
cmake_system() {
	case $GOOS in
	linux) echo Linux ;;
	windows) echo Windows ;;
	darwin) echo Darwin ;;
	freebsd) echo FreeBSD ;;
	netbsd) echo NetBSD ;;
	openbsd) echo OpenBSD ;;
	dragonfly) echo DragonFly ;;
	illumos | solaris) echo SunOS ;;
	*) die "uvgo does not support $GOOS; docs/platforms.md lists the targets" ;;
	esac
}
