#!/bin/bash
# check, render, plan and list, as a user meets them.

# shellcheck source=tests/cli/cli.sh
. "$VITRINE_SOURCE/tests/cli/cli.sh"

# Renders show.ini, and prints its raw pixels as rrggbb words.
pixels() {
	"$vitrine" render show.ini -o - "$@" | od -An -v -tx1 -w4 | awk '{ print $3 $2 $1 }' | xargs
}

write_colours() {
	write_show "$@" '[slide red]' 'color = #ff0000' '[slide blue]' 'color = #0000ff'
}

wrong_usage_exits_with_2() {
	write_colours
	exits 2
	exits 2 rendr
	said "did you mean 'render'?"
	exits 2 render show.ini
	said '-o FILE.png'
	exits 2 render show.ini -o a.png --siz 1x1
	said "did you mean '--size'?"
	exits 2 render show.ini -o a.jpg
	said '.png'
	exits 2 render show.ini -o a.png --frames 2
	said 'one frame'
	exits 2 render show.ini -o a.png --date 2027-02-29
	said 'not a date'
	exits 2 plan show.ini --from 2027-03-02 --to 2027-03-01
	said 'after --from'
	exits 2 check
	said 'CONFIG is missing'
	exits 0 render --help >help
	grep -q -- --sheet help
}

failures_exit_with_1() {
	write_colours
	exits 1 check missing.ini
	said 'missing.ini: No such file'
	exits 1 render show.ini -o a.png --slide bleu
	said "did you mean 'blue'?"
	exits 1 render show.ini -o a.png --display left
	said "unknown display 'left'"
	exits 1 render show.ini -o nowhere/a.png --size 8x8
	said 'cannot write nowhere/a.png'
	exits 1 render show.ini -o - --size 8x8 >/dev/full
	said 'No space left'
}

check_gives_the_line_of_each_bad_file() {
	mkdir -p shop/photos
	convert -size 8x8 xc:red shop/photos/1.png
	echo junk >shop/photos/2.png
	printf '%s\n' '[slide a]' 'duration = 5' 'image = photos' '[slide b]' 'effect = tunnel' \
		'texture = lost.png' >shop/show.ini
	exits 1 check shop/show.ini
	said "shop/show.ini:3: $PWD/shop/photos/2.png: "
	said "shop/show.ini:6: $PWD/shop/lost.png: no such file"
	mv shop/photos/2.png junk
	cp shop/photos/1.png shop/lost.png
	exits 0 check shop/show.ini
}

check_warns_without_failing() {
	convert -size 8x8 xc:red a.png
	chmod 700 .
	write_show '[slide a]' 'image = a.png' '[playlist p]' 'slides = a' 'when = 2001-01-01'
	exits 0 check show.ini
	said 'show.ini:2: warning: the service (user vitrine) could not read'
	said 'is closed to it'
	said 'show.ini:3: warning: [playlist p] has expired'
}

render_follows_time_frames_and_slide() {
	write_colours
	same "$(pixels --size 2x1)" 'ff0000 ff0000'
	same "$(pixels --size 1x1 --time 1min --slide blue)" 0000ff
	[[ $(pixels --size 1x1 --time 10 --frames 3 --fps 2) =~ ^ff0000\ (7f|80)00(7f|80)\ 0000ff$ ]]
}

render_follows_the_date_in_the_shows_zone() {
	write_colours '[system]' 'timezone = Asia/Tokyo' '[display]' 'on = 08:00-20:00' \
		'[playlist noon]' 'slides = blue' 'when = Mon 12:00-13:00'
	same "$(pixels --size 1x1 --date '2027-03-01 11:59:58' --frames 2 --fps 0.25)" 'ff0000 0000ff'
	same "$(pixels --size 1x1 --date '2027-03-01 12:00' --time 8h)" 000000
}

render_turns_the_picture_and_leaves_the_margin() {
	local turn expected=('0000ff ff0000 ff0000 ff0000' 'ff0000 0000ff ff0000 ff0000'
		'ff0000 ff0000 ff0000 0000ff' 'ff0000 ff0000 0000ff ff0000')
	for turn in 0 1 2 3; do
		write_colours '[display]' "rotate = $((90 * turn))" '[defaults]' 'layers = dot' \
			'[layer dot]' 'color = #0000ff' 'area = 0 0 50% 50%'
		same "$(pixels --size 2x2)" "${expected[turn]}"
	done
	write_colours '[display a]' '[display b]' 'margin = 1px'
	same "$(pixels --size 3x3 --display B | sed 's/000000/-/g')" '- - - - ff0000 - - - -'
}

a_caption_keeps_off_a_qr_code() {
	write_show '[slide a]' 'qr = x'
	exits 0 render show.ini -o bare.png --size 480x270
	write_show '[slide a]' 'qr = x' 'text = Guests' 'text = welcome123' 'text = Ask at the desk'
	exits 0 render show.ini -o captioned.png --size 480x270
	local changed
	changed=$(convert bare.png captioned.png -compose difference -composite -format %@ info:)
	# The code's last row is 225.
	((${changed##*+} > 225)) || fail "the caption covers $changed"
}

a_png_holds_the_same_pixels_at_any_thread_count() {
	write_show '[slide a]' 'effect = plasma' 'text = Hello'
	exits 0 render show.ini -o a.png --size 161x91 --time 3 --threads 1
	exits 0 render show.ini -o - --size 161x91 --time 3 --threads 3 >raw
	cmp <(convert a.png -depth 8 rgb:-) <(convert -size 161x91 -depth 8 bgra:raw -alpha off rgb:-)
}

is_writing_here() {
	[[ $(readlink "/proc/$1/fd/"*) == *"$PWD/out/"* ]]
}

render_replaces_its_output_whole_or_not_at_all() {
	mkdir out
	write_show '[slide a]' 'effect = plasma'
	echo old >out/kept.png
	chmod 640 out/kept.png
	ln out/kept.png reader
	ln -s kept.png out/link.png
	exits 0 render show.ini --size 8x8 -o out/link.png
	same "$(<reader) $(identify -format %m out/kept.png) $(stat -c '%F %a' out/* | xargs)" \
		'old PNG regular file 640 symbolic link 777'

	[[ -x $VITRINE_BUILD/src/loaders/video/vitrine-load-video ]] || skip 'built without video'
	rm out/*
	echo old >out/show.mp4
	local signal
	for signal in TERM KILL; do
		"$vitrine" render show.ini --size 64x48 --frames 100000000 -o out/show.mp4 &
		eventually is_writing_here $!
		kill -"$signal" $!
		wait $! 2>/dev/null || true
		same "$(ls -A out) $(<out/show.mp4)" 'show.mp4 old'
	done
}

render_skips_a_bad_file_with_one_warning() {
	write_colours '[slide lost]' 'image = lost.png'
	same "$(pixels --size 1x1 2>said)" ff0000
	same "$(grep -c lost.png said)" 1
}

render_says_why_a_picture_is_black() {
	write_show '[display]' 'on = 09:00-17:00' '[slide a]' 'color = red'
	exits 0 render show.ini --size 8x8 --date '2027-03-01 08:00' -o a.png
	said 'the screen is off at that time'
	exits 0 render show.ini --size 8x8 --date '2027-03-01 10:00' -o a.png
	same "$(<said)" ''
}

a_sheet_shows_every_slide() {
	write_colours
	exits 0 render show.ini -o sheet.png --size 64x36 --sheet
	convert sheet.png -format %c histogram:info: >colours
	same "$(grep -Ec "^ *$((64 * 36)):.*#(FF0000|0000FF)" colours)" 2
	exits 1 render show.ini -o sheet.png --sheet --frames 401
	said 'at most 400'
}

plan_lists_each_day() {
	write_colours '[display]' 'on = Mon-Sat 07:00-22:00' '[playlist lunch]' 'slides = blue' \
		'when = Mon-Fri 11:30-14:00'
	diff <("$vitrine" plan show.ini --from '2027-03-05 11:00' --to 2027-03-07) - <<-EOF
		Fri 2027-03-05 11:00-11:30  red
		Fri 2027-03-05 11:30-14:00  lunch: blue
		Fri 2027-03-05 14:00-22:00  red
		Fri 2027-03-05 22:00-24:00  screen off
		Sat 2027-03-06 00:00-07:00  screen off
		Sat 2027-03-06 07:00-22:00  red
		Sat 2027-03-06 22:00-24:00  screen off
		Sun 2027-03-07 00:00-24:00  screen off
	EOF
	write_colours
	same "$("$vitrine" plan show.ini | wc -l)" 8
}

plan_shows_both_passes_of_a_repeated_hour() {
	write_colours '[system]' 'timezone = Europe/Berlin' '[display]' 'on = 02:15-02:45'
	same "$("$vitrine" plan show.ini --from 2027-10-31 --to 2027-10-31 --json |
		jq -r '[.periods[] | select(.screen == "on") | .start[11:]] | join(" ")')" \
		'02:15:00+02:00 02:15:00+01:00'
}

all_that_list_names_is_accepted() {
	"$vitrine" list --json | jq -r '
		def slides($list; $key): $list[].name | "[slide \($key) \(.)]\n\($key) = \(.)";
		slides(.effects; "effect"), slides(.shapes; "model"),
		(slides(.transitions; "transition") + "\ncolor = red"),
		(slides(.textures; "texture") + "\neffect = rotozoom")' >show.ini
	exits 0 plan show.ini >week
	grep -q 'effect tunnel.*model torus.*transition fade.*texture checker' week
	"$vitrine" list >text
	grep -q '^  rotate .*0|90|180|270' text
}

run_cases wrong_usage_exits_with_2 failures_exit_with_1 check_gives_the_line_of_each_bad_file \
	check_warns_without_failing \
	render_follows_time_frames_and_slide render_follows_the_date_in_the_shows_zone \
	render_turns_the_picture_and_leaves_the_margin a_caption_keeps_off_a_qr_code \
	a_png_holds_the_same_pixels_at_any_thread_count render_skips_a_bad_file_with_one_warning \
	render_replaces_its_output_whole_or_not_at_all render_says_why_a_picture_is_black \
	a_sheet_shows_every_slide plan_lists_each_day plan_shows_both_passes_of_a_repeated_hour \
	all_that_list_names_is_accepted
