# shellcheck shell=bash
# What the benchmark scripts share. None prints a figure unless it measured what it says it does.

refuse() {
	echo "${0##*/}: no figure, because $1" >&2
	exit 1
}

# require CAUSE JQ_ARGUMENT...: refuses unless the filter holds for the JSON on standard input.
require() {
	[[ $(jq "${@:2}") == true ]] || refuse "$1"
}

# require_own_show STATUS: the daemon has drawn the show that it was given, with nothing left out.
require_own_show() {
	require "the daemon does not play all of its show: $(jq -c '{source, config_error, skipped}' <<<"$1")" \
		'.source == "config" and .config_error == null and .skipped == [] and .frames > 0' <<<"$1"
}

# report_missed LABEL STATUS_BEFORE STATUS_AFTER SECONDS: for a show that moves all the time.
report_missed() {
	require_own_show "$3"
	require "$1: the show was drawn less than ten times a second" --argjson before "$2" \
		".frames - \$before.frames >= 10 * $4" <<<"$3"
	jq -r --arg name "$1" --argjson before "$2" \
		'"\($name): \(.missed_frames - $before.missed_frames) of \(.frames - $before.frames) frames missed"' <<<"$3"
}
