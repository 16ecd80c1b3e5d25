#!/bin/bash
# What a running daemon shows, and reports, while somebody works on its files.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

paint() {
	convert -size 64x48 "xc:$1" "$2"
}

screen_is() {
	ask screenshot screen.png && [[ $(convert screen.png -format '%[hex:p{9,9}]' info:) == "$1" ]]
}

is_kept() {
	status_is 'any(.skipped[]; .cause | endswith("its last good version shows"))'
}

an_unreadable_picture_leaves_its_last_good_version_up() {
	paint white menu.png
	paint yellow new.png
	write_show '[slide menu]' 'image = menu.png'
	start
	eventually screen_is FFFFFF
	head -c 100 new.png >menu.png
	eventually is_kept
	screen_is FFFFFF
	ask next
	eventually slide_is red
	ask previous
	eventually slide_is menu
	screen_is FFFFFF
	is_kept
	cp new.png menu.png
	eventually screen_is FFFF00
	status_is '.skipped == []'

	rm menu.png
	eventually slide_is red
	stop
}

and_so_does_an_unreadable_text() {
	echo 'Tea 2.10' >prices.txt
	write_show '[slide menu]' 'text-file = prices.txt'
	"$vitrine" render show.ini --size 64x48 -o good.png
	start
	printf 'Caf\xe9 3.00\n' >prices.txt
	eventually is_kept
	ask next
	eventually slide_is red
	ask previous
	eventually slide_is menu
	ask screenshot screen.png
	cmp screen.png good.png
	stop
}

# Runs a command with 1, 2, 3 and so on, this many seconds apart, until the case ends.
keep_running() {
	local count=0
	while sleep "$1"; do "$2" $((++count)); done &
}

has_changed_from() {
	ask screenshot screen.png && ! cmp -s screen.png "$1"
}

follows_changes() {
	local round
	for round in 1 2 3; do
		ask screenshot "$round.png"
		eventually has_changed_from "$round.png"
	done
	status_is '.slide == "live"'
	kill $!
	stop
}

rename_picture() {
	paint "gray($1)" .new.png
	mv .new.png "${picture:-live.png}"
}

rewrite_picture() {
	convert -size 64x48 "xc:gray($1)" bmp:- >.new.bmp
	cat .new.bmp >live.bmp
}

rewrite_text() {
	echo "$1" >live.txt
}

append_text() {
	echo -n . >>live.txt
}

a_file_that_never_rests_still_shows() {
	mkdir folder
	local way source writer rest
	for way in 'image=live.png rename_picture 0.5' 'image=folder rename_picture 0.5' \
		'image=live.bmp rewrite_picture 0.5' 'text-file=live.txt rewrite_text 0.02' \
		'text-file=live.txt append_text 0.02'; do
		read -r source writer rest <<<"$way"
		[[ $source == *folder ]] && picture=folder/live.png || picture=
		printf '[slide live]\n%s\n' "$source" >show.ini
		"$writer" 0
		launch --output headless --size 64x48
		keep_running "$rest" "$writer"
		eventually slide_is live
		follows_changes
	done
}

a_swapped_folder_leaves_no_trace() {
	mkdir photos
	paint white photos/1-old.png
	echo damaged >photos/0-damaged.png
	printf '[system]\nlog-slides = yes\n[slide photos]\nimage = photos\n' >show.ini
	start
	eventually status_is '.skipped | length == 1'
	local round
	for round in 2 3; do
		rm -r photos
		eventually status_is 'any(.skipped[]; .file | endswith("/photos"))'
		status_is '.source == "config" and .slide == "photos"'
		screen_is FFFFFF
		mkdir photos
		paint white "photos/$round.png"
		eventually status_is "(.file | endswith(\"/$round.png\")) and .skipped == []"
	done
	stop
}

many_documents_start_at_once_and_a_reload_keeps_the_page() {
	mkdir menus
	printf '%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n%s\n%s\ntrailer <</Root 1 0 R>>\n' \
		'2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj' \
		'3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 64 48]>> endobj' | tee menus/{1..200}.pdf >/dev/null
	write_show '[system]' 'log-slides = yes' '[slide menus]' 'image = menus'
	start
	status_is '.file | endswith("/1.pdf")'
	ask next
	eventually status_is '.file | endswith("/2.pdf")'
	ask reload
	ask next
	eventually status_is '(.file | endswith("/3.pdf")) and .slide_starts == 3 and .skipped == []'
	stop
}

status_names_what_is_missing_once() {
	write_show '[slide photos]' 'image = photos'
	start
	eventually slide_is red
	status_is '.skipped | length == 1'
	(($(grep -c photos log) == 1))
	stop
}

run_cases an_unreadable_picture_leaves_its_last_good_version_up and_so_does_an_unreadable_text \
	a_file_that_never_rests_still_shows a_swapped_folder_leaves_no_trace \
	many_documents_start_at_once_and_a_reload_keeps_the_page status_names_what_is_missing_once
