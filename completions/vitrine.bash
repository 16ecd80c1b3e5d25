# shellcheck shell=bash
# Commands and options come from --help, and the names of slides from the daemon.

_vitrine_words() {
	local program=$1 current=$2 previous=$3
	if ((COMP_CWORD == 1)); then
		"$program" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p'
	elif [[ $current == -* ]]; then
		"$program" "${COMP_WORDS[1]}" --help | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p'
	elif [[ ${COMP_WORDS[1]} == run && $previous == --output ]]; then
		printf '%s\n' auto kms fbdev headless
	elif [[ $previous == "${COMP_WORDS[1]}" && $("$program" "$previous" --help) == *' SLIDE'$'\n'* ]]; then
		"$program" status --json | jq -r '.slides[]'
	fi
}

_vitrine() {
	local word
	COMPREPLY=()
	# Not compgen, which would expand a slide's name as if it were a command line.
	while IFS= read -r word; do
		[[ $word != "$2"* ]] || COMPREPLY+=("$(printf %q "$word")")
	done < <(_vitrine_words "$@" 2>/dev/null)
}

complete -o default -F _vitrine vitrine
