# Finds the repository's files and Go modules.

# find_files PATTERN prints the project's own files with such a name, one to a line.
find_files() {
	(cd "$root" && find . \( -name '.?*' -o -name third_party -o -name node_modules -o -path ./build \) -prune \
		-o -type f -name "$1" -print | LC_ALL=C sort)
}

# find_modules sets $modules to the folder of each module, the root module's first.
find_modules() {
	local file
	modules=("$root")
	while IFS= read -r file; do
		file=${file%/go.mod}
		[[ $file == . || $file == */testdata/* ]] || modules+=("$root/${file#./}")
	done < <(find_files go.mod)
}

# libraries_of MODULE prints, as entries for "need", the C libraries other than
# libuv that the module links.
libraries_of() {
	case ${1#"$root"/} in
	examples/curl) echo curl-config:libcurl4-openssl-dev ;;
	examples/hiredis) echo /usr/include/hiredis/hiredis.h:libhiredis-dev ;;
	esac
}

# peers_of MODULE prints, as entries for "need", the programs that the module's tests talk to.
peers_of() {
	case ${1#"$root"/} in
	examples/hiredis) echo redis-server:redis-server ;;
	examples/kv | bench) echo redis-server:redis-server redis-cli:redis-tools redis-benchmark:redis-tools ;;
	esac
}

# is_left_out MODULE is true if the module links a library that the target lacks.
is_left_out() { [[ $(libraries_of "$1") ]] && ! is_native_linux; }

# add_needs libraries_of|peers_of MODULE... adds to $needs, the entries that prepare installs.
add_needs() {
	local module entries
	is_native_linux || return 0
	for module in "${@:2}"; do
		read -ra entries <<<"$("$1" "$module")"
		needs+=("${entries[@]}")
	done
}

# has_packages MODULE is false for a module that has nothing to build for the target.
has_packages() {
	local packages
	! is_left_out "$1" || return 1
	packages=$(go -C "$1" list -e -find ./... 2>/dev/null) || return 0 # Let the real command report it.
	[[ $packages ]]
}

# in_each_module COMMAND... runs the command in every module, and fails if it failed in any.
in_each_module() {
	local module status=0
	find_modules
	for module in "${modules[@]}"; do
		has_packages "$module" || continue
		(cd "$module" && "$@") || status=1
	done
	return "$status"
}
