# Messages and scratch folders.

# Messages go to stderr: stdout belongs to the example, or to env's export lines.
say() { printf 'uvgo: %s\n' "$*" >&2; }

die() {
	say "$@"
	exit 1
}

# quietly COMMAND... shows the command's output only if it fails.
quietly() {
	local output
	output=$("$@" 2>&1 </dev/null) && return
	printf '%s\n' "$output" >&2
	return 1
}

# open_scratch PARENT sets $scratch to a new folder that an error or a signal
# removes. Work is done there and renamed into PARENT once it is whole.
open_scratch() {
	if ! mkdir -p "$1" || ! scratch=$(mktemp -d "$1/.tmp.XXXXXX"); then
		die "cannot write to $1; to build libuv in another folder, add --prefix DIR"
	fi
	trap close_scratch EXIT
}

close_scratch() {
	rm -rf "$scratch"
	trap - EXIT
}

# publish DIR PARENT renames DIR into PARENT, unless a concurrent run got there first.
publish() {
	mv "$1" "$2/" 2>/dev/null || [[ -d $2/${1##*/} ]] || die "cannot create $2/${1##*/}"
}
