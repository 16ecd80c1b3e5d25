#!/bin/bash
# The manual is true: its examples pass `vitrine check`, and its links lead somewhere.

# shellcheck source=tests/cli/cli.sh
. "$VITRINE_SOURCE/tests/cli/cli.sh"

pages=("$VITRINE_SOURCE"/{README,CHANGELOG}.md  "$VITRINE_SOURCE"/docs/*.md)

# Writes each show to PAGE-LINE.ini: blocks marked `ini`, and in vitrine.ini(5) whole sections.
extract_examples() {
	awk '
		/^```/ { inside = !inside; wanted = inside && $0 == "```ini"; start = FNR; next }
		inside && FNR == start + 1 { wanted = FILENAME ~ /\.scd$/ ? /^\[/ : wanted && $0 != "[mqtt]" }
		wanted { page = FILENAME; sub(/.*\//, "", page); print > (page "-" start ".ini") }
	' "${pages[@]}" "$VITRINE_SOURCE"/docs/man/vitrine.ini.5/*.scd
}

# Only names of files are replaced, so a misspelt key or built-in name still fails.
use_stand_ins() {
	cp "$VITRINE_SOURCE/etc/examples/photos/lake.svg" picture.svg
	cp "$(fc-match -f '%{file}' 'Noto Sans')" font.ttf
	echo Tea >lines.txt
	printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >model.obj
	printf 'Dish,Section,Price\nTea,Coffee,2\n' >rows.csv
	echo '{"departures": []}' >rows.json
	echo '<rss><channel><item><title>News</title></item></channel></rss>' >rows.xml
	printf 'BEGIN:VCALENDAR\nVERSION:2.0\nEND:VCALENDAR\n' >rows.ics
	sed -Ei 's/^weather = .*/source = rows.csv/' "$@"
	sed -Ei 's/^(source|table) = [^;]*\.(csv|json|xml|ics)\b[^;]*/\1 = rows.\2 /' "$@"
	sed -Ei 's/^image = [^;]*/image = picture.svg /
		s/^text-file = [^;]*/text-file = lines.txt /
		s/= [^;]*\.(jpg|png|svg)\b/= picture.svg/
		s/= [^;]*\.[ot]tf\b/= font.ttf/
		s/= [^;]*\.(glb|obj|stl)\b/= model.obj/
		s/^source = [^;]*\/music\b/source = clip.mp4/
		s/= [^;]*\.mp4\b/= clip.mp4/' "$@"
}

# check_examples -l|-L: those that have a video, or the others.
check_examples() {
	extract_examples
	use_stand_ins ./*.ini
	local example examples
	mapfile -t examples < <(grep "$1" '= clip\.mp4' ./*.ini)
	((${#examples[@]} > 0))
	for example in "${examples[@]}"; do
		grep -q '^\[slide' "$example" || printf '[slide any]\ncolor = red\n' >>"$example"
		exits 0 check "$example"
	done
}

every_example_passes_check() {
	check_examples -L
}

those_with_video_too() {
	[[ -x $VITRINE_BUILD/src/loaders/video/vitrine-load-video ]] || skip 'built without video'
	ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=64x36:d=0.2 -f lavfi -i sine=d=0.2 clip.mp4
	check_examples -l
}

# These keys keep their whole line, so what looks like a comment would be on the screen.
no_text_has_a_comment() {
	extract_examples
	! grep -E '^(solid-)?text = .*\s[;#]\s' ./*.ini "$VITRINE_SOURCE"/{etc,etc/examples,docs/gallery}/*.ini ||
		fail 'that comment is part of the text'
}

every_shipped_show_passes_check() {
	local show
	for show in "$VITRINE_SOURCE"/{etc,etc/examples,docs/gallery}/*.ini; do
		exits 0 check "$show"
	done
}

the_example_effect_compiles() {
	# shellcheck disable=SC2016
	sed -n '/^```c$/,/^```$/{/^```/!p}' "$VITRINE_SOURCE/docs/adding-an-effect.md" >whirl.c
	grep -q effect_whirl whirl.c
	cc -std=gnu11 -D_GNU_SOURCE -Wall -Werror -fsyntax-only -I "$VITRINE_SOURCE/src" whirl.c
}

# GitHub's way of naming a heading.
anchors_of() {
	sed -n 's/^#\+ //p' "$1" | tr -d '`,.:?()' | tr 'A-Z ' 'a-z-'
}

every_link_leads_somewhere() {
	local page link target
	for page in "${pages[@]}"; do
		while read -r link; do
			target=$(dirname "$page")/${link%#*}
			[[ $link != '#'* ]] || target=$page
			[[ -e $target ]] || fail "$page: no $link"
			[[ $link != *'#'* ]] || anchors_of "$target" | grep -qx -- "${link#*#}" ||
				fail "$page: no heading for $link"
		done < <(grep -oP '\]\(\K(?!https?:)[^)]+' "$page" || true)
	done
}

the_readme_lists_every_page() {
	local page
	for page in "$VITRINE_SOURCE"/docs/*.md; do
		grep -qF "(docs/${page##*/})" "$VITRINE_SOURCE/README.md" || fail "$page is not listed"
	done
}

folders_use_only_those_below_them() {
	local row folder used folders below=' '
	while read -r row; do
		read -ra folders <<<"${row//[\`,]/}"
		for folder in "${folders[@]}"; do
			while read -r used; do
				[[ " $folder $below " == *" $used "* ]] || fail "$folder uses $used"
			done < <(grep -rhoP '^#include "\K\w+(?=/)' "$VITRINE_SOURCE/src/$folder" | sort -u)
		done
		below+="${folders[*]} "
	done < <(sed -n '/^## Folders/,/^## Threads/s/^| \(`[^|]*\) |.*/\1/p' \
		"$VITRINE_SOURCE/docs/architecture.md" | tac)
	for folder in "$VITRINE_SOURCE"/src/*/; do
		[[ $below == *" $(basename "$folder") "* ]] || fail "$folder is not in the table"
	done
}

run_cases every_example_passes_check those_with_video_too no_text_has_a_comment \
	every_shipped_show_passes_check the_example_effect_compiles every_link_leads_somewhere \
	the_readme_lists_every_page folders_use_only_those_below_them
