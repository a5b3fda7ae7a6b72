# Finds libuv's source, or brings it in.

pinned() { sed -n "s/^$1=//p" "$root/third_party/libuv/pin"; }

# select_folders sets $home, which takes libuv's builds, and $src, its source.
select_folders() {
	home=$root/third_party/libuv
	src=$home/src
	if [[ -z $prefix ]]; then
		# Root could write there, and "go mod verify" would then fail.
		[[ $root != "$(go env GOMODCACHE)"/* ]] || die "the module cache is read-only; add --prefix DIR to build libuv in DIR"
		return
	fi
	mkdir -p -- "$prefix" || die "cannot create --prefix $prefix"
	prefix=$(cd -- "$prefix" && pwd -P)
	home=$prefix
	[[ -e $src ]] || src=$home/src
}

# fetch is the command of that name.
fetch() {
	select_folders
	get_source
	[[ -e $src ]] || die_without_source
	say "libuv $libuv_version is in $src"
}

# get_source fills $src and sets $libuv_version. If there is no source to be
# had, it leaves $src absent.
get_source() {
	if [[ -e $src ]]; then
		if [[ $LIBUV_SRC && $LIBUV_SRC != "$(cat "$src/.uvgo-origin" 2>/dev/null)" ]]; then
			say "LIBUV_SRC is ignored, because $src exists; remove that folder to switch"
		fi
		check_source "$src" "$src" "remove that folder, and set LIBUV_SRC to"
		return
	fi

	open_scratch "$home"
	if [[ $LIBUV_SRC ]]; then
		copy_source
		check_source "$scratch/src" "LIBUV_SRC ($LIBUV_SRC)" "set LIBUV_SRC to"
		printf '%s\n' "$LIBUV_SRC" >"$scratch/src/.uvgo-origin"
	elif has apt-get; then
		download_source
	fi
	[[ ! -d $scratch/src ]] || publish "$scratch/src" "$home"
	close_scratch
}

die_without_source() {
	die "no source for libuv; set LIBUV_SRC to a folder or tarball of libuv $(pinned version) or later"
}

# check_source DIR NAME CURE sets $libuv_version, or stops if DIR is not a usable release.
check_source() {
	local file cure
	cure="$3 a folder or tarball of libuv $(pinned version) or later"
	for file in include/uv.h include/uv/version.h CMakeLists.txt; do
		[[ -f $1/$file ]] || die "$2 has no $file; $cure"
	done
	libuv_version=$(header_version <"$1/include/uv/version.h")
	is_supported "$libuv_version" || die "$2 is libuv $libuv_version, which is too old; $cure"
}

# header_version reads C macro definitions and prints libuv's version.
header_version() {
	awk '$1 == "#define" { v[$2] = $3 + 0 }
		END { printf "%d.%d.%d\n", v["UV_VERSION_MAJOR"], v["UV_VERSION_MINOR"], v["UV_VERSION_PATCH"] }'
}

is_supported() {
	printf '%s\n' "$(pinned version)" "$1" | sort -c -t. -k1,1n -k2,2n -k3,3n 2>/dev/null
}

# copy_source puts $LIBUV_SRC in $scratch/src.
copy_source() {
	[[ -e $LIBUV_SRC ]] || die "LIBUV_SRC ($LIBUV_SRC) does not exist; set it to a folder or tarball of libuv"
	local top=$scratch/unpacked
	mkdir "$top"
	if [[ -d $LIBUV_SRC ]]; then
		[[ -f $LIBUV_SRC/include/uv.h ]] || return 0 # Refused by check_source, without copying it first.
		tar -cf - -C "$LIBUV_SRC" --exclude .git . | tar -xof - -C "$top"
	else
		quietly tar -xof "$LIBUV_SRC" -C "$top" || die "LIBUV_SRC ($LIBUV_SRC) is not a tarball that tar can unpack"
	fi
	chmod -R u+w "$top"
	local entries=("$top"/*)
	[[ ${#entries[@]} != 1 || ! -d ${entries[0]} ]] || top=${entries[0]}
	mv "$top" "$scratch/src"
}

# download_source puts the distribution's source package, patches applied, in
# $scratch/src. It runs apt on a private copy of the machine's own sources, so
# it needs no root and changes nothing outside $scratch.
download_source() {
	need dpkg-source:dpkg-dev
	say "downloading libuv's source package"
	local apt_dir=$scratch/apt list parts file
	mkdir -p "$apt_dir"/{sources,lists/partial,cache}
	eval "$(apt-config shell list Dir::Etc::sourcelist/f parts Dir::Etc::sourceparts/d)"
	for file in "$list" "$parts"*.list "$parts"*.sources; do
		[[ -f $file ]] || continue
		sed -E 's/^[[:space:]]*deb[[:space:]]/deb-src /; s/^Types:.*/Types: deb-src/' "$file" >"$apt_dir/sources/${file##*/}"
	done
	# The machine's update hooks act on the machine's own caches.
	printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success >"$apt_dir/config"
	local apt=(apt-get -q -c "$apt_dir/config" -o Dir::Etc::sourcelist=/dev/null -o "Dir::Etc::sourceparts=$apt_dir/sources"
		-o "Dir::State::lists=$apt_dir/lists" -o "Dir::Cache=$apt_dir/cache")

	# The update fails for any repository without sources, so only the download counts.
	if ! (cd "$apt_dir" && { "${apt[@]}" update; "${apt[@]}" source --download-only libuv1; }) >"$scratch/log" 2>&1 </dev/null; then
		cat "$scratch/log" >&2
		say "could not download libuv's source package"
		return
	fi

	local tarball
	tarball=$apt_dir/libuv1_$(pinned version).orig.tar.gz
	if [[ -f $tarball && $(sha256sum <"$tarball") != "$(pinned sha256) "* ]]; then
		die "${tarball##*/} does not have the SHA-256 in third_party/libuv/pin; set LIBUV_SRC to a copy that you trust"
	fi
	quietly dpkg-source -x "$apt_dir"/libuv1_*.dsc "$scratch/src" || die "could not unpack libuv's source package"
	check_source "$scratch/src" "the distribution's source package" "set LIBUV_SRC to"
	[[ -f $tarball ]] || say "this distribution has libuv $libuv_version, not the pinned $(pinned version); using it"
}
