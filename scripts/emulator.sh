# Runs programs that were built for another system.

# prepare_to_run is prepare, plus $emulator: the command that goes before a program.
prepare_to_run() {
	select_target
	emulator=()
	case $target in
	"$host") prepare ;;
	windows/amd64)
		prepare wine:wine wineserver:wine64
		prepare_wine
		emulator=(bash "$root/scripts/wine/exec.sh")
		;;
	linux/arm64)
		prepare qemu-aarch64:qemu-user
		# A test that starts its own binary again must go through the emulator too.
		UVGO_EXEC=$(command -v qemu-aarch64)
		export UVGO_EXEC QEMU_LD_PREFIX=${QEMU_LD_PREFIX:-/usr/aarch64-linux-gnu}
		emulator=("$UVGO_EXEC")
		;;
	*) die "programs for $target cannot run on $host; to compile them, run: ./build.sh --target $target compile" ;;
	esac
	[[ $target == "$host" ]] || unset UVGO_NODES
}

# prepare_wine makes a Wine prefix of uvgo's own, once.
prepare_wine() {
	export WINEPREFIX=$cache/wine WINEDEBUG=${WINEDEBUG:--all}
	# Without these, Wine offers to download .NET and a browser, and adds desktop menus.
	export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
	# Wine takes the encoding of file names from the locale.
	export LC_ALL=C.UTF-8
	[[ ! -d $WINEPREFIX ]] || return 0

	say "making a Wine prefix in $WINEPREFIX"
	open_scratch "$cache"
	local new=$scratch/wine compiler
	WINEPREFIX=$new quietly wine wineboot --init || die "could not make a Wine prefix"
	WINEPREFIX=$new wineserver --wait
	local dll=$new/drive_c/windows/system32/bcryptprimitives.dll
	if [[ ! -e $dll ]]; then
		read -ra compiler <<<"$CC"
		"${compiler[@]}" -shared -O2 -o "$dll" "$root/scripts/wine/prng_windows.c" -ladvapi32
	fi
	publish "$new" "$cache"
	close_scratch
}
