#!/bin/bash
# Keeps the manual pages in step with the tables of keys and commands.

# shellcheck source=tests/cli/cli.sh
. "$VITRINE_SOURCE/tests/cli/cli.sh"

chapters=("$VITRINE_SOURCE"/docs/man/vitrine.ini.5/*.scd)

listed() {
	"$vitrine" list --json | jq -r "$1" | sort -u
}

# An entry is a line that starts with keys in bold, above an indented one.
documented_keys() {
	cat "${chapters[@]}" | awk '
		/^\t/ { while (match(above, /^\*[a-z-]+\*/)) {
			print substr(above, 2, RLENGTH - 2)
			above = substr(above, RLENGTH + 3)
		} }
		{ above = $0 }' | sort -u
}

the_entries_are_exactly_the_keys() {
	diff <(listed '.keys[][].name, "effect"') <(documented_keys)
}

every_choice_and_built_in_name_is_mentioned() {
	local word
	cat "${chapters[@]}" | tr '_*' '  ' >text
	listed '(.keys[][].choices // [])[], (.effects, .transitions, .shapes, .textures)[].name' >words
	[[ -s words ]]
	while read -r word; do
		grep -qwF -- "$word" text || fail "vitrine.ini(5) does not mention $word"
	done <words
}

every_command_and_option_is_in_vitrine_1() {
	local page=$VITRINE_SOURCE/docs/man/vitrine.1.scd command word
	"$vitrine" --help | awk '/^  / { print $1 }' >commands
	[[ -s commands ]]
	while read -r command; do
		grep -q "^\*$command\*" "$page" || fail "vitrine(1) has no entry for $command"
		for word in $("$vitrine" "$command" --help | grep -oP '^  (-o, )?\K--[a-z-]+'); do
			grep -qF -- "*$word*" "$page" || fail "vitrine(1) lacks $word of $command"
		done
	done <commands
}

run_cases the_entries_are_exactly_the_keys every_choice_and_built_in_name_is_mentioned \
	every_command_and_option_is_in_vitrine_1
