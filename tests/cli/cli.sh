# shellcheck shell=bash
# Sourced by the scripts that test the commands which need no daemon.

# shellcheck source=tests/support/tap.sh
. "$VITRINE_SOURCE/tests/support/tap.sh"

vitrine=$VITRINE_BUILD/vitrine
export TZ=UTC

# Writes its arguments as the lines of show.ini.
write_show() {
	printf '%s\n' "$@" >show.ini
}

# Runs vitrine, which must exit with that status. What it said is left in the file `said`.
exits() {
	local expected=$1 status=0
	shift
	"$vitrine" "$@" 2>said || status=$?
	((status == expected)) || fail "exit status $status: $*: $(<said)"
}

said() {
	grep -qF -- "$1" said || fail "not '$1' but: $(<said)"
}

same() {
	[[ $1 == "$2" ]] || fail "got '$1', not '$2'"
}
