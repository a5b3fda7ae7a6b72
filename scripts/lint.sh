# The lint and compile commands.

# compile builds every package and type-checks every test, for the target.
compile() {
	prepare_every_module
	in_each_module build_and_vet
}

# prepare_every_module is prepare, with the libraries that any module links.
prepare_every_module() {
	select_target
	find_modules
	add_needs libraries_of "${modules[@]}"
	prepare "$@"
}

build_and_vet() {
	if [[ $cannot_link ]]; then
		go list -export ./... >/dev/null # Compiles each package, and stops there.
	else
		go build -o /dev/null ./...
	fi && go vet -tags buildtest ./...
}

# lint runs every check, even after one has failed. With --target it checks that
# system alone; without, this one and Windows.
lint() {
	local also_windows=${target:-yes} failed=() golangci
	prepare_every_module shellcheck:shellcheck
	golangci=$(golangci_prefix)/bin/golangci-lint

	export GOGC=400 GOMEMLIMIT=2500MiB # The compiler and the linters spend much of their time collecting.

	if [[ $target == "$host" ]]; then
		check gofmt lint_format
		check shellcheck lint_scripts
		check "ESLint and tsc" "$root/scripts/js/check.sh"
	fi
	check "C for $target" lint_c
	check "go build and go vet for $target" in_each_module build_and_vet
	check "golangci-lint for $target" lint_go
	if [[ $also_windows == yes && $target != windows/amd64 ]]; then
		for_target windows/amd64 lint || failed+=(windows/amd64)
	fi
	((${#failed[@]} == 0)) || die "lint failed: ${failed[*]}"
}

# check NAME COMMAND...
check() {
	say "checking: $1"
	"${@:2}" || failed+=("[$1]")
}

# lint_go joins the modules in a workspace, because each run of golangci-lint analyses every
# dependency anew. For another system it takes only the packages with a file that this one leaves out.
lint_go() (
	local template='{{.Dir}}' listed folder folders=() kept=()
	[[ $target == "$host" ]] || template='{{if .IgnoredGoFiles}}{{.Dir}}{{end}}'
	cd "$root" || exit
	find_modules
	open_scratch "$home"
	export GOWORK=$scratch/go.work
	for folder in "${modules[@]}"; do is_left_out "$folder" || kept+=("$folder"); done
	go work init "${kept[@]}" || exit
	listed=$(GOOS=${host%/*} GOARCH=${host#*/} go list -e -tags buildtest -f "$template" work) || exit
	while IFS= read -r folder; do folders+=("$folder"); done <<<"$listed"
	"$golangci" run --config "$root/.golangci.yml" "${folders[@]}"
)

lint_format() {
	local files
	files=$(cd "$root" && find_files '*.go' | tr '\n' '\0' | xargs -0 gofmt -l) || return
	[[ -z $files ]] || { printf 'not formatted; run gofmt -w on:\n%s\n' "$files" && false; }
}

# The files in scripts/ share variables, so they are checked as part of whatever sources them.
lint_scripts() {
	(cd "$root" && shellcheck --external-sources --check-sourced build.sh .ci/run scripts/{apidiff,pin-root,js/check,wine/exec}.sh)
}

# lint_c compiles cbridge's C as cgo would. Each other C file is for
# Linux, or for Windows if its name says so.
lint_c() {
	local compiler cgo_flags=() line status=0
	read -ra compiler <<<"$CC -Wall -Wextra -Werror -O2 -c"
	open_scratch "$home"
	compiler+=(-o "$scratch/out.o" ${dist:+"-I$dist/include"})
	while IFS= read -r line; do
		case $line in
		'') ;;
		-*) cgo_flags+=("$line") ;;
		*) "${compiler[@]}" "${cgo_flags[@]}" "$root/internal/cbridge/$line" || status=1 ;;
		esac
	done < <(go -C "$root" list -f '{{join .CgoCFLAGS "\n"}}{{"\n"}}{{join .CFiles "\n"}}' ./internal/cbridge)

	while IFS= read -r line; do
		! is_left_out "$root/$(dirname "${line#./}")" || continue
		case $GOOS:$line in
		*:./internal/cbridge/* | linux:*_windows.c) ;;
		linux:* | windows:*_windows.c) "${compiler[@]}" "$root/$line" || status=1 ;;
		esac
	done < <(find_files '*.c')
	close_scratch
	return "$status"
}
