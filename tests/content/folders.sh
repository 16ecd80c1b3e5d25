#!/bin/bash
# What plays of a folder as people really have one, in which order, and what is said of the rest.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

# paint COLOUR FILE [SIZE] [DATE TAKEN]
paint() {
	local profile=()
	mkdir -p "$(dirname "media/$2")"
	if [[ ${4:-} ]]; then
		echo "<x:xmpmeta><rdf:Description exif:DateTimeOriginal='$4'/></x:xmpmeta>" >date.xmp
		profile=(-profile date.xmp)
	fi
	convert -size "${3:-16x8}" "xc:$1" "${profile[@]}" "media/$2"
}

write_folder_show() {
	printf '%s\n' '[slide photos]' 'image = media' 'duration = 1s' 'transition = cut' \
		'fit = stretch' "$@" >show.ini
}

# Each second's first and last pixel, as r, g, b, y, c, m, w or k, and once if they are alike.
plays() {
	local seen
	seen=$("$vitrine" render show.ini --size "${size:-4x2}" --fps 1 --frames "$(wc -w <<<"$1")" -o - "${@:2}" |
		od -An -v -tu1 -w32 | awk 'function name(at) {
				return substr("kbgcrmyw", 1 + ($at > 127) + 2 * ($(at + 1) > 127) + 4 * ($(at + 2) > 127), 1)
			}
			{ printf "%s%s ", name(1), name(1) == name(29) ? "" : name(29) }')
	[[ $seen == "$1 " ]] || fail "it played $seen and not $1"
}

warns() {
	"$vitrine" check show.ini --json | jq -e --arg words "$1" \
		'.ok and any(.problems[]; .severity == "warning" and (.message | contains($words)))'
}

litter_and_live_photos_clips_do_not_play() {
	local name
	for name in @Recycle/a.jpg '#snapshot/2027/a.jpg' @eaDir/a.jpg/thumb.jpg '~syncthing~a.jpg'; do
		paint red "$name"
	done
	paint lime IMG_1.JPG
	paint blue advert.jpg
	ffmpeg -v error -f lavfi -i color=red:s=16x16:r=1 -t 1 media/IMG_1.MOV
	touch media/{IMG_1.AAE,IMG_1.CR2,Thumbs.db,note.txt}
	write_folder_show 'layers = note' '[layer note]' 'text-file = media/note.txt'
	plays 'b g b g'
	"$vitrine" check show.ini --json | jq -e 'all(.problems[]; .message | contains("the service"))'

	[[ -x $VITRINE_BUILD/src/loaders/video/vitrine-load-video ]] || skip 'there is no video loader'
	cp media/IMG_1.MOV media/advert.mov
	plays 'b r g b'
}

goes_from() {
	local before
	before=$(field .file)
	ask next
	# When the photos' dates arrive and reorder them, the next place may hold the same one.
	(patience=5 eventually status_is ".file != \"$before\"") || return
	[[ $before == */"$1" && $(field .file) == */"$2" ]]
}

the_newest_come_first() {
	paint red a.jpg 16x8 2020-05-01T10:00:00
	paint lime b.jpg 16x8 2026-05-01T10:00:00
	paint blue c.png
	paint yellow d/d.jpg 16x8 1965-01-01
	touch -d 2023-01-01 media/c.png
	touch -d 2001-01-01 media/b.jpg
	write_folder_show 'order = newest'
	plays 'g b r y g'
	sed -i s/1s/1h/ show.ini
	start
	eventually goes_from b.jpg c.png
	stop
}

posters_start_and_expire_by_their_names() {
	paint red 'a until 2027-01-14.png'
	paint lime 'b_from_2027-01-04/b.png'
	paint blue 'c.png'
	write_folder_show 'dated = yes'
	plays 'r b r' --date 2027-01-03
	plays 'r g b' --date 2027-01-04
	plays 'g b g' --date 2027-01-15
	write_folder_show 'dated = yes' 'duration = 1h'
	sed -i '/1s/d' show.ini
	plays 'r r g' --date '2027-01-14 23:59:58'
	write_folder_show
	plays 'r g b' --date 2027-01-15
	warns 'dated = yes'
}

portraits_pair_up() {
	paint red 1.png 8x16
	paint white 2.png
	paint lime 3.png 8x16
	paint blue 4.png 8x16
	paint cyan 5.png
	write_folder_show 'pair = yes'
	plays 'rg w b c rg'
	size=2x4 plays 'r wc g b r'
	truncate -s $(($(grep -abo IDAT media/3.png | cut -d: -f1) + 8)) media/3.png
	plays 'rb w c rb'
}

check_and_status_say_why() {
	paint red a.png
	paint red 'old/a until 2001-01-01.png'
	touch media/menu.pptx
	cat >show.ini <<-EOF
		[system]
		clock = trust
		[playlist main]
		slides = photos, later, old
		[playlist never]
		slides = other
		when = ..2001-01-01
		[slide photos]
		image = media
		text = {file} at {tme}
		[slide later]
		color = red
		when = 2199-01-01..
		[slide old]
		image = media/old
		dated = yes
		[slide other]
		color = red
		[slide forgotten]
		color = red
		[slide called]
		color = red
		key = F1
	EOF
	warns 'menu.pptx: is a presentation; export it as PDF'
	warns '[slide forgotten] is in no playlist'
	warns 'did you mean {time}'
	warns '2001-01-01.png has expired'
	start
	eventually status_is '[.waiting[].slide] == ["later", "old", "other", "forgotten"]'
	status_is '[.waiting[].cause] | join(";") | test("its rule.*its files.*dates.*playlist .never.*no playlist")'
	status_is 'any(.skipped[]; (.file | endswith("menu.pptx")) and (.cause | contains("PDF")))'
	ask status | grep 'Waiting: .*forgotten'
	rm media/menu.pptx
	eventually status_is '.skipped == []'
	stop

	echo 'font-size = 3' >>show.ini
	"$vitrine" check show.ini --json >found.json && fail 'it passed'
	jq -e '.ok == false and [.problems[] | .file, .line, .severity] == ["show.ini", 24, "error"]' found.json
}

run_cases litter_and_live_photos_clips_do_not_play the_newest_come_first \
	posters_start_and_expire_by_their_names portraits_pair_up check_and_status_say_why
