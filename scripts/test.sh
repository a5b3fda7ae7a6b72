# The test command.

# go test gives a package ten minutes, which the long and the emulated tests exceed on a busy machine.
long_timeout=-timeout=60m

run_tests() {
	local module status=0 patterns
	split_test_args "$@"
	select_target
	find_modules
	for module in "${modules[@]}"; do
		select_patterns "$module"
		((${#patterns[@]})) || continue
		add_needs libraries_of "$module"
		add_needs peers_of "$module"
	done
	prepare_to_run
	if [[ $full ]]; then
		export UVGO_FULL=1
		go_flags+=("$long_timeout")
		if [[ $target == "$host" ]]; then
			need_peers
			need chromium:chromium
		fi
	fi
	# go test splits -exec as it splits cgo flags.
	local word exec_flag=''
	for word in "${emulator[@]}"; do exec_flag+="$(cgo_word "$word") "; done

	for module in "${modules[@]}"; do
		select_patterns "$module"
		((${#patterns[@]})) || continue
		if is_left_out "$module"; then
			say "leaving out ${module#"$root"/}, which links a library that is not here for $target"
			continue
		fi
		[[ -z $full ]] || embed_packages "$module"
		go -C "$module" test "${go_flags[@]}" ${exec_flag:+-exec "$exec_flag"} "${patterns[@]}" "${test_flags[@]}" || status=1
	done
	if [[ $full && $target == "$host" && $# == 0 ]]; then
		test_other_systems || status=1
	fi
	return "$status"
}

# split_test_args ARGS... sets $packages, as absolute patterns, and $test_flags.
split_test_args() {
	packages=() test_flags=()
	local module_path
	module_path=$(sed -n 's/^module //p' "$root/go.mod")
	while (($#)); do
		case $1 in
		-args) test_flags+=("$@") && break ;;
		# The flags whose value can look like a folder.
		-run | -skip | -bench | -fuzz | -list | -tags | -o | -outputdir | -coverpkg | -trace | -*profile)
			test_flags+=("${@:1:2}")
			(($# == 1)) || shift
			;;
		-*) test_flags+=("$1") ;;
		"$module_path" | "$module_path"/*) add_package "$root${1#"$module_path"}" ;;
		. | .. | ./* | ../* | /*) add_package "$1" ;;
		*)
			if [[ -d ${1%/...} || ${#test_flags[@]} == 0 ]]; then add_package "$1"; else test_flags+=("$1"); fi
			;;
		esac
		shift
	done
	((${#packages[@]})) || packages=("$root/...")
}

add_package() {
	local dir=${1%/...} absolute
	[[ -d $dir ]] || die "no package is in $1; name a folder, such as ./uv or ./nodeish/..."
	absolute=$(cd "$dir" && pwd -P)
	[[ $absolute/ == "$root"/* ]] || die "$1 is outside $root"
	packages+=("$absolute${1#"$dir"}")
}

# select_patterns MODULE sets $patterns to the part of $packages that the module holds.
select_patterns() {
	local package dir other owner
	patterns=()
	for package in "${packages[@]}"; do
		dir=${package%/...}
		if [[ $package == */... && $1/ == "$dir"/* ]]; then
			if has_packages "$1"; then patterns+=(./...); fi
			continue
		fi
		owner=''
		for other in "${modules[@]}"; do
			if [[ $dir/ == "$other"/* && ${#other} -gt ${#owner} ]]; then owner=$other; fi
		done
		[[ $owner != "$1" ]] || patterns+=(".${package#"$1"}")
	done
}

# test_other_systems is the part of --full that is not the plain suite on this machine.
test_other_systems() {
	local other status=0
	say "testing the build and the ways to install"
	need_build_test_tools
	go -C "$root" test -tags buildtest -count=1 "$long_timeout" ./internal/buildtest || status=1
	say "testing JavaScript with the race detector"
	UVGO_FULL='' go -C "$root/nodeish/gojaloop" test -race -short "$long_timeout" ./... || status=1
	say "testing windows/amd64 under Wine"
	UVGO_FULL='' for_target windows/amd64 test "$long_timeout" || status=1
	say "testing linux/arm64 under qemu-user"
	UVGO_FULL='' for_target linux/arm64 test "$long_timeout" || status=1
	for other in "${zig_targets[@]}"; do
		say "compiling for $other"
		for_target "$other" compile || status=1
	done
	return "$status"
}

# for_target OS/ARCH COMMAND... runs build.sh again, without this target's settings.
for_target() {
	env -u GOOS -u GOARCH -u CC -u CGO_CFLAGS -u CGO_LDFLAGS \
		bash "$root/build.sh" ${prefix:+--prefix "$prefix"} --target "$@"
}
