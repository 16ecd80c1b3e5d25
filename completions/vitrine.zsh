#compdef vitrine
# Commands and options come from --help, and the names of slides from the daemon.

local program=$words[1]
local -a choices
if (( CURRENT == 2 )); then
	choices=(${(f)"$($program --help | sed -n 's/^  \([a-z][a-z]*\)  *\(.*\)/\1:\2/p')"})
	_describe command choices
elif [[ $PREFIX == -* ]]; then
	choices=(${(f)"$($program $words[2] --help 2>/dev/null |
		sed -n 's/^  \(-., \)\?\(--[a-z-]*\)[ A-Z]* \(.*\)/\2:\3/p')"})
	_describe option choices
elif [[ $words[2] == run && $words[CURRENT-1] == --output ]]; then
	compadd auto kms fbdev headless
elif (( CURRENT == 3 )) && [[ $($program $words[2] --help 2>/dev/null) == *' SLIDE'$'\n'* ]]; then
	compadd -- ${(f)"$({ $program status --json | jq -r '.slides[]' } 2>/dev/null)"}
else
	_files
fi
