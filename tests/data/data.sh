# shellcheck shell=bash
# Sourced by the scripts that test data without a daemon.

# shellcheck source=tests/cli/cli.sh
. "$VITRINE_SOURCE/tests/cli/cli.sh"

date='2027-03-01 08:00'
zone=Europe/Berlin

# write_data SOURCE [KEY...]
write_data() {
	write_show '[system]' "timezone = $zone" '[slide any]' 'color = red' '[data d]' "source = $1" "${@:2}"
}

# rows_are EXPECTED FILTER SOURCE [KEY...]: what that jq filter makes of each row, joined by `|`.
rows_are() {
	write_data "${@:3}"
	"$vitrine" data show.ini d --date "$date" --json >rows.json
	same "$(jq -r "map($2) | join(\"|\")" rows.json)" "$1"
}

# refused WORDS SOURCE [KEY...]
refused() {
	write_data "${@:2}"
	exits 1 data show.ini d --date "$date"
	said "$1"
}
