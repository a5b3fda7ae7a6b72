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

# has_packages MODULE is false for a module that has nothing to build for the target.
has_packages() {
	local packages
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
