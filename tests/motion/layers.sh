#!/bin/bash
# Layers and captions move, enter and exit in a playing show.

# shellcheck source=tests/cli/cli.sh
. "$VITRINE_SOURCE/tests/cli/cli.sh"

# For each of the first seconds: the box round all that is more than half red, or `-`.
boxes() {
	"$vitrine" render show.ini --size 200x100 --fps 1 --frames "$1" --date '2027-03-12 10:00' -o - |
		od -An -v -tu1 -w4 | awk '
			{ n = (NR - 1) % 20000; x = n % 200; y = int(n / 200) }
			$3 > 127 { if (!seen++) { l = r = x; t = y } if (x < l) l = x; if (x > r) r = x; b = y }
			n == 19999 {
				printf "%s%s", (NR > 20000 ? " " : ""), seen ? (r - l + 1) "x" (b - t + 1) "+" l "+" t : "-"
				seen = 0
			}'
}

# Only whether there is such a box.
presence() {
	boxes "$1" | sed -E 's/[0-9x+]+/o/g; s/ //g'
}

box=('[layer box]' 'color = red' 'area = 80 40 40 20')
cuts=('[defaults]' 'duration = 4s' 'transition = cut')

keys_place_a_layer() {
	write_show '[slide a]' 'layers = box' "${box[@]}" 'ease = linear' \
		'offset = 0s: 0 0, 2s: 20% -10px' 'magnify = 2s: 1, 3s: 2' 'angle = (90 * (t >= 4))' \
		'opacity = (t < duration / 2)'
	same "$(boxes 6)" '40x20+80+40 40x20+100+35 40x20+120+30 80x40+100+20 40x80+120+0 -'
}

a_layer_enters_once_and_exits_with_its_last_slide() {
	local sync
	for sync in off clock; do
		write_show '[system]' "sync = $sync" "${cuts[@]}" '[slide a]' 'layers = box' \
			'[slide b]' 'layers = box' '[slide c]' 'color = black' \
			"${box[@]}" 'enter = fade' 'exit = fade' 'delay = 500ms' 'enter-time = 2500ms'
		same "$(presence 16)" '--ooooo-------oo'
	done
}

what_exits_from_a_lone_slide_comes_back() {
	write_show "${cuts[@]}" '[slide a]' 'layers = box' "${box[@]}" 'delay = 500ms' 'exit = pop'
	same "$(presence 9)" '-ooo-ooo-'
	write_show "${cuts[@]}" '[slide a]' 'layers = box' "${box[@]}" 'delay = 500ms' 'enter = pop'
	same "$(presence 9)" '-oooooooo'
}

text_enters_over_a_background_that_stays() {
	local source
	for source in 'background = #004080' 'color = #004080'; do
		write_show '[slide a]' "$source" 'text = Hello' 'size = 40%'
		exits 0 render show.ini --size 200x100 --time 3 -o plain.png
		printf '%s\n' 'enter = type' 'delay = 1s' >>show.ini
		exits 0 render show.ini --size 200x100 --time 3 -o entered.png
		cmp plain.png entered.png
		exits 0 render show.ini --size 200x100 --time 0.5 -o waiting.png
		same "$(convert waiting.png -format '%k %[hex:p{0,0}]' info: | cut -c1-8)" '1 004080'
	done
}

resolution_leaves_percentages_of_the_screen() {
	write_show '[slide a]' 'layers = word' '[layer word]' 'text = H' 'size = 20%' 'backing = none' \
		'area = 0 50 200 50'
	local sharp coarse
	sharp=$(boxes 1 | grep -oP 'x\K\d+')
	echo 'resolution = 100x25' >>show.ini
	coarse=$(boxes 1 | grep -oP 'x\K\d+')
	((sharp > 12 && coarse >= sharp - 2 && coarse <= sharp + 2))
}

misplaced_entrances_are_refused() {
	write_show '[slide a]' 'effect = plasma' 'enter = rise'
	exits 1 check show.ini
	said "show.ini:3: 'enter' is for a layer, or a slide's text"
	write_show '[slide a]' 'layers = box' "${box[@]}" 'exit = words'
	exits 1 check show.ini
	said "show.ini:6: exit: 'words' is only for text that does not scroll"
	write_show '[defaults]' 'enter = type' '[slide a]' 'effect = plasma'
	exits 0 check show.ini
}

run_cases keys_place_a_layer a_layer_enters_once_and_exits_with_its_last_slide \
	what_exits_from_a_lone_slide_comes_back text_enters_over_a_background_that_stays \
	resolution_leaves_percentages_of_the_screen misplaced_entrances_are_refused
