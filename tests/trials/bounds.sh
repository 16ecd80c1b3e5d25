#!/bin/bash
# Threads and processes do not grow with files, layers or reloads, whatever the files do.

# shellcheck source=tests/trials/trial.sh
. "$VITRINE_SOURCE/tests/trials/trial.sh"

export TRIAL_STALL=stall

# The event loop, the screen's two and a few of the pool's; a sanitizer may add one.
has_at_most() {
	local threads=("/proc/$daemon/task"/*)
	((${#threads[@]} <= $1 && $(pgrep --count --parent "$daemon" || true) <= $2))
}

broken_files_cost_none() {
	mkdir photos
	echo damaged | tee photos/{1..300}.png {1..100}.png {1..100}.txt >/dev/null
	local number
	for number in {1..100}; do
		printf '[slide p%d]\nimage = %d.png\n[slide t%d]\ntext-file = gone/%d.txt\n' "$number"{,,,}
	done >show.ini
	printf '[slide photos]\nimage = photos\n[slide good]\ncolor = red\n' >>show.ini
	patience=400 start
	status_is '.slide == "good" and (.skipped | length == 200)'
	eventually has_at_most 7 0
	stop
}

clocks_share_one_loader() {
	{
		printf '[system]\nclock = trust\n[slide a]\nlayers = c1, c2, c3, c4, c5, c6\n'
		printf '[layer c%d]\ntext = {time:%%H:%%M:%%S}\n' {1..6}
	} >show.ini
	start
	is_animating
	patience=120 eventually has_at_most 7 1
	status_is '.skipped == []'
	stop
}

a_stalled_mount_costs_only_its_own_slides() {
	write_samples
	mkdir remote
	cp -p photos/1.png prices.txt remote
	printf '%s\n' '[defaults]' 'duration = 200ms' 'transition = cut' '[slide far]' 'image = remote' \
		'[slide one]' 'image = remote/1.png' '[slide words]' 'text-file = remote/prices.txt' \
		'[slide near]' 'image = photos' >show.ini
	touch stall
	start
	status_is '.slide == "near"'
	for _ in {1..20}; do ask reload; done
	eventually status_is '[.skipped[].cause | select(contains("does not answer"))] | length == 3'
	eventually status_is ".slide_starts > $(field .slide_starts) + 5"
	eventually has_at_most 11 1
	rm stall
	eventually slide_is far
	eventually slide_is words
	eventually status_is '.skipped == []'
	stop
}

and_leaves_its_picture_up_if_there_is_nothing_else() {
	write_samples
	mv photos remote
	printf '[slide far]\nimage = remote\nduration = 1min\n' >show.ini
	start
	touch stall
	eventually status_is 'any(.skipped[]; .cause | contains("does not answer"))'
	ask next
	ask next
	status_is '.source == "config" and .slide == "far"'
	# It stops although its jobs are stuck.
	stop
}

run_cases broken_files_cost_none clocks_share_one_loader a_stalled_mount_costs_only_its_own_slides \
	and_leaves_its_picture_up_if_there_is_nothing_else
