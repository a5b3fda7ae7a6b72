# Installs missing tools, or says how to.

# Tools that every checkout can share.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/uvgo

has() { command -v "$1" >/dev/null; }

# need WHAT:PACKAGE... makes sure of each WHAT, a command or an absolute path,
# which the Debian package PACKAGE provides.
need() {
	local entry what missing=() packages=()
	for entry; do
		what=${entry%:*}
		[[ " ${missing[*]} " != *" $what "* ]] || continue
		if ! has "$what" && [[ $what != /* || ! -e $what ]]; then
			missing+=("$what")
			[[ " ${packages[*]} " == *" ${entry##*:} "* ]] || packages+=("${entry##*:}")
		fi
	done
	((${#missing[@]})) || return 0

	has apt-get || die "missing ${missing[*]}; install with your package manager (Debian's names: ${packages[*]})"
	local install=(install -y --no-install-recommends "${packages[@]}")
	[[ $(id -u) == 0 ]] || die "missing ${missing[*]}; run: sudo apt-get update && sudo apt-get ${install[*]}"

	say "installing ${packages[*]}"
	local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300)
	# One unreachable repository fails the update, yet the others may have the packages.
	quietly "${apt[@]}" update || true
	quietly "${apt[@]}" "${install[@]}" || die "could not install ${packages[*]}"
	turn_off_services "${packages[@]}"
}

# turn_off_services PACKAGE... undoes what Debian does to a server that it has just
# installed: it starts it, then and at each boot. Tests start servers of their own.
turn_off_services() {
	local package
	for package; do
		[[ $package == nginx || $package == redis-server ]] || continue
		quietly invoke-rc.d "$package" stop || say "could not stop the service $package"
		quietly update-rc.d "$package" disable || say "could not keep the service $package from starting at boot"
	done
}

# need_build_test_tools installs what internal/buildtest uses.
need_build_test_tools() {
	need git:git curl:curl /usr/include/uv.h:libuv1-dev x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64-win32
}

# conda_package NAME=VERSION installs a package from conda-forge, once, and prints its prefix.
conda_package() {
	local dir=$cache/conda/${1/=/-}
	if [[ ! -e $dir/.complete ]]; then
		has micromamba || die "missing micromamba, which installs $1 from conda-forge; put it on PATH"
		say "installing $1 from conda-forge"
		rm -rf "$dir"
		quietly micromamba create -y -p "$dir" -c conda-forge "$1" || die "could not install $1"
		touch "$dir/.complete"
	fi
	printf '%s\n' "$dir"
}

golangci_prefix() { conda_package golangci-lint=2.12.2; }

# need_peers installs the programs that the tests talk to, and the releases of
# Node.js that they compare nodeish with, and the npm packages that they run.
need_peers() {
	local old new
	PATH+=:/usr/sbin
	need curl:curl nginx:nginx redis-server:redis-server
	old=$(conda_package nodejs=20)
	new=$(conda_package nodejs=26)
	export UVGO_NODES=$old/bin/node:$new/bin/node
	UVGO_NPM=$(PATH=$new/bin:$PATH npm_packages "$root/nodeish/gojaloop/testdata/packages")
	export UVGO_NPM
}

# npm_packages DIR installs what DIR's package-lock.json pins, once, and prints the folder that
# holds node_modules. That is outside the checkout, where the go command would search it.
npm_packages() {
	local dir
	dir=$cache/npm/$(cksum <"$1/package-lock.json" | tr ' ' -)
	if [[ ! -e $dir/.complete ]]; then
		say "installing the npm packages of $1"
		mkdir -p "$dir" && cp "$1"/package{,-lock}.json "$dir" || return
		quietly npm ci --prefix "$dir" --ignore-scripts --no-audit --no-fund || die "could not install the npm packages of $1"
		touch "$dir/.complete"
	fi
	printf '%s\n' "$dir"
}

# embed_packages MODULE installs the npm packages of MODULE/app, if it has any, and adds to
# $go_flags an overlay that shows them to go:embed as app/node_modules. The checkout stays as it is.
embed_packages() {
	[[ -f $1/app/package-lock.json ]] || return 0
	local path=$PATH installed overlay=${prefix:-$root}/bin/${1##*/}.overlay.json
	has npm || path=$(conda_package nodejs=26)/bin:$PATH
	installed=$(PATH=$path npm_packages "$1/app")
	PATH=$path node "$root/scripts/js/overlay.js" "$installed/node_modules" "$1/app/node_modules" "$overlay"
	go_flags+=(-overlay "$overlay")
}
