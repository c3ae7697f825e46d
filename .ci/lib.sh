# What the scripts here share. They run from the root of the module.
export PATH="$PWD/.tools:$PATH"

step() { printf '== %3ds  %s\n' $SECONDS "$1"; }

fail() {
	echo "$1" >&2
	exit 1
}

# install_tool NAME PACKAGE@VERSION builds a tool, unless that version is on the PATH.
install_tool() {
	local have
	have=$(go version -m "$(command -v "$1")" 2>/dev/null | awk '$1 == "mod" { print $3 }') || true
	[ "$have" = "${2##*@}" ] || GOBIN="$PWD/.tools" go install "$2"
}
