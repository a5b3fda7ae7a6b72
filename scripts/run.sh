# The run, exec and bench commands.

# run_example [NAME [ARGS...]] becomes the example, so that the caller's working
# directory, signals and exit status are the example's own.
run_example() {
	local name=${1:-tour}
	name=${name#./} && name=${name#examples/} && name=${name%/}
	local dir=$root/examples/$name
	[[ $name && $name != .* && -d $dir ]] || die "no example is named ${1:-tour}; there are:$(list_examples)"

	select_target
	! is_left_out "$dir" || die "$name links a library of this machine's, so build.sh builds it only on Linux, with no --target"
	add_needs libraries_of "$dir"
	prepare_to_run
	embed_packages "$dir"
	local program
	program=${prefix:-$root}/bin/${GOOS}_$GOARCH/$name$(go env GOEXE)
	go -C "$dir" build "${go_flags[@]}" -o "$program" . >&2
	exec "${emulator[@]}" "$program" "${@:2}"
}

list_examples() {
	local file
	for file in "$root"/examples/*/main.go; do
		file=${file%/main.go}
		printf ' %s' "${file##*/}"
	done
}

run_program() {
	[[ -f $1 ]] || die "exec needs the path of a program${1:+, and there is none at $1}"
	prepare_to_run
	[[ $1 == */* ]] || set -- "./$1" "${@:2}"
	exec "${emulator[@]}" "$@"
}

run_bench() {
	variant=${variant:-release}
	select_target
	[[ $target == "$host" ]] || die "bench runs only on this machine's own system: an emulator says nothing of speed"
	PATH+=:/usr/sbin
	add_needs peers_of "$root/bench"
	prepare taskset:util-linux nginx:nginx
	UVGO_NODE=${UVGO_NODE:-$(conda_package nodejs=26)/bin/node}
	# For Express, which the tests' packages pin.
	NODE_PATH=$(PATH=${UVGO_NODE%/*}:$PATH npm_packages "$root/nodeish/gojaloop/testdata/packages")/node_modules
	export UVGO_NODE NODE_PATH
	cd "$root/bench" || exit
	exec go run . "$@"
}
