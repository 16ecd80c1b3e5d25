#!/bin/bash
# What the shells offer, given the words of a command line after `vitrine`.

# shellcheck source=tests/cli/cli.sh
. "$VITRINE_SOURCE/tests/cli/cli.sh"
# shellcheck source=completions/vitrine.bash
. "$VITRINE_SOURCE/completions/vitrine.bash"

bash_offers() {
	local COMP_WORDS=(vitrine "$@") COMP_CWORD=$#
	_vitrine "$vitrine" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
	echo "${COMPREPLY[*]}"
}

# zsh itself picks from what it is offered, so these stand-ins print it all.
zsh_offers() {
	# shellcheck disable=SC2016
	zsh -fc '_describe() { print -l -- ${(P)2} }; _files() { print files }
		words=("${@:2}") CURRENT=$(($# - 1)) PREFIX=$words[-1]
		. $1' - "$VITRINE_SOURCE/completions/vitrine.zsh" "$vitrine" "$@"
}

bash_completes_commands_and_options() {
	same "$(bash_offers pre)" 'previous preview'
	same "$(bash_offers render --s)" '--size --slide --sheet'
	same "$(bash_offers render --o)" --output
	same "$(bash_offers run --output h)" headless
	same "$(bash_offers check sh)" ''
}

zsh_describes_commands_and_options() {
	[[ $(zsh_offers '') == *$'\nrender:save a picture or a video'* ]]
	[[ $(zsh_offers render -) == *$'\n--size:the size of the screen'*$'\n--sheet:make a'* ]]
	same "$(zsh_offers check '')" files
}

run_cases bash_completes_commands_and_options zsh_describes_commands_and_options
