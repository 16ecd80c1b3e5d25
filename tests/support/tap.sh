# shellcheck shell=bash
# Sourced by test scripts. Each case is a function that fails at its first failing command:
#
#     greets_by_name() { [[ $(greet world) == 'hello world' ]]; }
#     run_cases greets_by_name

# Ends the case as skipped.
skip() {
	echo "$*" >"$case_folder/.skipped"
	exit 0
}

fail() {
	echo "$*"
	exit 1
}

need_corpus() {
	[[ -d ${VITRINE_CORPUS:-} ]] || skip 'VITRINE_CORPUS names no folder'
}

# Retries a command until it succeeds. The deadline only bounds a failure: it is no speed test.
eventually() {
	local deadline=$((SECONDS + ${patience:-30}))
	until "$@"; do
		((SECONDS < deadline)) || fail "never happened: $*"
		sleep 0.05
	done
}

# Runs each case in a subshell, in an empty folder of its own, and reports in TAP.
run_cases() {
	local name number=0 status failures=0 log
	# Bash ignores `set -e` in all that runs as a condition, so a case would pass its failing checks.
	(set -e; false; true)
	status=$?
	((status != 0)) || fail 'Bail out! run_cases is called as a condition'
	echo "1..$#"
	for name; do
		case_folder=$(mktemp -d)
		log=$(mktemp)
		(
			set -eE
			trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
			cd "$case_folder"
			"$name"
		) >"$log" 2>&1
		status=$?
		number=$((number + 1))
		if ((status != 0)); then
			failures=$((failures + 1))
			echo "not ok $number - $name"
			sed 's/^/# /' "$log"
		elif [[ -e $case_folder/.skipped ]]; then
			echo "ok $number - $name # SKIP $(<"$case_folder/.skipped")"
		else
			echo "ok $number - $name"
			# A case may run a whole suite, whose skips must not go unseen.
			sed -n '/^ok .* # SKIP/s/^/# /p' "$log"
		fi
		rm -rf "$case_folder" "$log"
	done
	((failures == 0))
}
