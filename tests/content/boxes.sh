#!/bin/bash
# Padding, corners, borders and gradients, and the spacing of text.

# shellcheck source=tests/cli/cli.sh
. "$VITRINE_SOURCE/tests/cli/cli.sh"

# Each pixel of a frame of 400x200 as `x y red green blue`.
pixels() {
	"$vitrine" render show.ini --size 400x200 --date '2027-03-12 10:00' -o - |
		od -An -v -tu1 -w4 | awk '{ print (NR - 1) % 400, int((NR - 1) / 400), $3, $2, $1 }'
}

# extent CONDITION: the left, top, right and bottom of the pixels for which it holds.
extent() {
	pixels | awk '{ x = $1; y = $2; r = $3; g = $4; b = $5 }
		'"$1"' { if (!n++) { l = h = x; t = y } if (x < l) l = x; if (x > h) h = x; u = y }
		END { print n ? l " " t " " h + 1 " " u + 1 : "none" }'
}

write_layer() {
	write_show '[slide a]' 'layers = box' '[layer box]' "$@"
}

padding_lies_inside_the_border() {
	local source
	for source in 'color = red' 'playlist = p'; do
		write_layer "$source" 'area = 100 40 200 120' 'padding = 10px 5% 0 30px' \
			'border = 4px lime' 'background = blue' '[playlist p]' 'slides = red' '[playlist q]' \
			'slides = a' '[slide red]' 'color = red'
		[[ $source == playlist* ]] || sed -i '/playlist p/,+1d' show.ini
		same "$(extent 'g == 255')" '100 40 300 160'
		same "$(extent 'b == 255')" '104 44 296 156'
		same "$(extent 'r == 255')" '134 54 286 156'
	done
}

# A circle of radius 80 with a ring 10 wide, judged by the areas of the two.
corners_are_round_and_smooth() {
	write_layer 'color = red' 'area = 100 20 160 160' 'radius = 100%' 'border = 10px lime'
	pixels | awk '{ red += $3 / 255; green += $4 / 255; soft += $4 > 0 && $4 < 255 }
		END { pi = atan2(0, -1)
			exit (red - pi * 4900) ^ 2 > 100 || (green - pi * 1500) ^ 2 > 100 || soft < 600 }'
}

# Against the formulas of CSS.
gradients_run_as_told() {
	local course
	# shellcheck disable=SC2016
	for course in '180:y / 200' '90:x / 400' '0:1 - y / 200' '135deg:(x + y) / 600' \
		'radial:sqrt(((x - 200) / 200) ^ 2 + ((y - 100) / 100) ^ 2) / sqrt(2)'; do
		write_show '[slide a]' 'text = .' 'size = 1px' 'text-color = clear' 'backing = none' \
			'background = black, white' "gradient = ${course%%:*}"
		pixels | awk '{ x = $1 + 0.5; y = $2 + 0.5 } ($3 - 255 * ('"${course#*:}"')) ^ 2 > 1.3 { exit 1 }' ||
			fail "$course"
	done
}

# Four levels over 400 columns: the mean of any eight follows the slope, not a staircase.
gradients_have_no_bands() {
	write_layer 'color = clear' 'background = #101010, #141414' 'gradient = 90'
	pixels | awk '{ sum[int($1 / 8)] += $3 / 1600 }
		END { for (i in sum) if ((sum[i] - 16 - (i + 0.5) * 0.08) ^ 2 > 0.002) exit 1 }'
}

left_edges_line_up() {
	local area edge
	for area in '40 0 360 200' '40 0 200 30' '40 100 90 100'; do
		write_layer 'text = Hill' 'align = left' 'size = 40%' "area = $area"
		read -r edge _ < <(extent 'r > 127')
		same "$edge" 44
		echo 'padding = 0' >>show.ini
		read -r edge _ < <(extent 'r > 127')
		same "$edge" 40
	done
}

lines_and_letters_spread() {
	local plain spread
	write_layer 'text = HHHHH' 'text = HHHHH' 'size = 20px'
	read -ra plain < <(extent 'r > 127')
	printf '%s\n' 'line-spacing = 2' 'letter-spacing = 50%' >>show.ini
	read -ra spread < <(extent 'r > 127')
	(((spread[2] - spread[0] - plain[2] + plain[0] - 40) ** 2 <= 1))
	(((spread[3] - spread[1] - plain[3] + plain[1] - 24) ** 2 <= 1))
}

leaders_can_go() {
	write_layer $'text = Tea\t2' 'size = 40px' 'backing = none'
	[[ $(extent 'r > 0 && x > 120 && x < 340') != none ]]
	echo 'leaders = no' >>show.ini
	same "$(extent 'r > 0 && x > 120 && x < 340')" none
}

an_empty_notice_has_no_border() {
	: >notice.txt
	write_layer 'text-file = notice.txt' 'border = 3px' 'background = red, blue'
	same "$(extent 'r + g + b > 0')" none
}

an_upright_screen_has_its_own_areas() {
	write_layer 'background = red' 'area = 0 0 100% 10' 'portrait-area = 0 0 100% 30'
	same "$(extent 'r == 255')" '0 0 400 10'
	printf '%s\n' '[display]' 'rotate = 90' >>show.ini
	same "$(pixels | awk '{ red += $3 == 255 } END { print red }')" $((200 * 30))
}

mistakes_are_named() {
	local line
	for line in 'padding = 1,5%' 'padding = 1 2 3 4 5' 'padding = -1px' 'border = 1px 2px' \
		'border = 2px dotted' 'radius = -1' 'gradient = up' 'gradient = 50%' 'line-spacing = 20px'; do
		write_layer 'text = x' "$line"
		exits 1 check show.ini
		said "show.ini:5: ${line%% *}"
	done
}

run_cases padding_lies_inside_the_border corners_are_round_and_smooth gradients_run_as_told \
	gradients_have_no_bands left_edges_line_up lines_and_letters_spread leaders_can_go \
	an_empty_notice_has_no_border an_upright_screen_has_its_own_areas mistakes_are_named
