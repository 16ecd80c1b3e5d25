#!/bin/bash
# Videos in whole shows: rendered, exported and played by the daemon.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

libexecdir=$1

numbered() {
	"$VITRINE_SOURCE/tests/video/numbered" "$@"
}

# Reads raw frames of 8x1 pixels, and prints the number that each carries.
read_numbers() {
	od -An -v -tu1 -w32 | awk '{
		number = 0
		for (bit = 0; bit < 8; bit++) number += ($(4 * bit + 2) > 128) * 2 ^ bit
		printf "%s%d", (NR > 1 ? " " : ""), number
	}'
}

# shows FPS FIRST-LAST...: the frames that the show must begin with.
shows() {
	local expected=() range got
	for range in "${@:2}"; do
		mapfile -t -O ${#expected[@]} expected < <(seq "${range%-*}" "${range#*-}")
	done
	got=$("$vitrine" render show.ini --size 8x1 --fps "$1" --frames ${#expected[@]} -o - |
		read_numbers)
	[[ $got == "${expected[*]}" ]] || fail "shown: $got"
}

write_cuts() {
	printf '%s\n' '[defaults]' 'transition = cut' 'fit = stretch' 'duration = 100ms' "$@" >show.ini
}

no_frame_is_lost_or_repeated_between_clips() {
	numbered 1 10 30 -f lavfi -i sine=d=1 a.mp4
	numbered 101 7 30 -deadline realtime b.webm
	write_cuts '[slide a]' 'video = a.mp4' '[slide b]' 'video = b.webm'
	shows 30 1-10 101-107 1-10 101-107 1-10 101-107
	[[ $("$vitrine" render show.ini --size 8x1 --time 17000.4 -o - | read_numbers) == 103 ]]

	write_cuts '[slide a]' 'video = a.mp4'
	shows 30 1-10 1-10 1-10
	write_cuts '[slide a]' 'video = a.mp4' 'duration = 200ms' \
		'[slide b]' 'video = b.webm' 'duration = 400ms'
	shows 30 1-6 101-107 101-105 1-6

	mkdir folder
	mv a.mp4 folder/1.MP4
	convert -size 8x8 xc:white folder/2.png
	mv b.webm folder/3.webm
	write_cuts '[slide a]' 'image = folder'
	shows 30 1-10 255 255 255 101-107 1-10
}

a_video_goes_wherever_a_source_does() {
	numbered 1 10 10 a.mp4
	write_cuts '[slide a]' 'color = red' 'layers = film' '[slide b]' 'color = blue' \
		'layers = film' '[layer film]' 'video = a.mp4' 'fit = stretch'
	shows 10 1-10 1-3
	write_cuts '[slide a]' 'layers = zone' '[layer zone]' 'playlist = films' \
		'[playlist films]' 'slides = b, c' '[slide b]' 'video = a.mp4' '[slide c]' 'color = white'
	shows 10 1-10 255 1-3
	# It has ended, so it rests on its last frame for as long as the fade hides the next slide.
	write_cuts '[slide a]' 'video = a.mp4' '[slide b]' 'color = black' 'duration = 10s' \
		'transition = fade' 'transition-time = 10s'
	shows 10 1-10 10 10 10

	local source
	for source in 'effect = rotozoom' 'model = cube'; do
		printf '%s\n' '[slide a]' "$source" 'texture = a.mp4' >show.ini
		printf '%s\n' '[slide a]' "$source" 'texture = layer:film' '[layer film]' \
			'video = a.mp4' 'fit = cover' >layer.ini
		sed 's/a.mp4/first.mp4/' show.ini >first.ini
		[[ -e first.mp4 ]] || numbered 1 1 10 first.mp4
		for show in show layer first; do
			"$vitrine" render $show.ini --size 64x48 --time 0.65 -o - >$show.raw
		done
		cmp show.raw layer.raw
		if cmp -s show.raw first.raw; then fail "the texture of $source stands still"; fi
	done

	# Unlike a logo, a transparent video gets no margin on a cube.
	ffmpeg -nostdin -v error -i a.mp4 -vf format=rgba,colorchannelmixer=aa=0.5 -c:v qtrle clear.mov
	for show in show layer; do
		sed -i 's/a.mp4/clear.mov/' $show.ini
		"$vitrine" render $show.ini --size 64x48 --time 0.65 -o - >$show.raw
	done
	cmp show.raw layer.raw
}

a_bad_clip_costs_only_its_slide() {
	numbered 1 10 30 a.mp4
	head -c 900 a.mp4 >bad.mp4
	write_cuts '[slide a]' 'video = a.mp4' '[slide b]' 'video = bad.mp4' '[slide c]' 'color = white'
	shows 30 1-10 255 255 255 1-10
	refused 1 'show.ini:8: ' "$vitrine" check show.ini
}

without_the_loader_the_package_is_named() {
	write_cuts '[slide a]' 'video = a.mp4' '[slide b]' 'color = white'
	[[ ! -e $libexecdir/vitrine-load-video ]] || skip 'the video loader is installed'
	touch a.mp4
	cp "$vitrine" .
	refused 0 'needs the package vitrine-video' ./vitrine render show.ini -o - >frame
	refused 1 'needs the package vitrine-video' ./vitrine render show.ini -o show.mp4
	[[ ! -e show.mp4 && -z $(find . -name '*.part') ]]
}

a_show_is_exported_for_one_round() {
	numbered 1 10 25 a.mp4
	write_cuts '[display]' 'rotate = 90' '[slide a]' 'video = a.mp4' \
		'[slide b]' 'color = #20c060' 'duration = 200ms'
	"$vitrine" render show.ini --size 47x128 --fps 25 -o show.mp4
	[[ $(ffprobe -v error -of csv=p=0 -show_entries stream=codec_name,width,height,duration \
		show.mp4) == h264,128,48,0.600000 ]]
	ffmpeg -nostdin -v error -i show.mp4 -vf scale=8:1:flags=neighbor -pix_fmt bgra -f rawvideo frames
	[[ $(read_numbers <frames) == "$(seq -s ' ' 10) 255 255 255 255 255" ]]
	tail -c 4 frames | od -An -tu1 | awk '{ exit ($1 - 96) ^ 2 + ($2 - 192) ^ 2 + ($3 - 32) ^ 2 > 27 }'
	refused 1 'cannot write missing/show.mp4' "$vitrine" render show.ini -o missing/show.mp4
}

# Never the machine's own sound card.
use_sound_device() {
	echo "$1" >alsa.conf
	export ALSA_CONFIG_PATH=$PWD/alsa.conf
}

has_sounded() {
	(($(stat -c %s "$sound") > 48000))
}

# sound_device_is open|closed: fails too if there is no loader to look at.
sound_device_is() {
	local loader files state=closed
	loader=$(pgrep -n -P "$daemon" -f vitrine-load-video) || return
	files=$(find "/proc/$loader/fd" -type l -printf '%l\n') || return
	[[ $files == *a.mov* ]] || return
	[[ $files != *"$sound"* ]] || state=open
	[[ $state == "$1" ]]
}

sound_goes_to_alsa_at_its_volume() {
	numbered 0 10 10 -f lavfi -i "aevalsrc='0.5|-0.25':s=48000:d=1" -c:a pcm_s16le a.mov
	write_cuts '[slide a]' 'video = a.mov' 'volume = 50'
	# A loader can write only to a file that is already in /dev/shm.
	sound=$(mktemp /dev/shm/vitrine-XXXXXX-sound.raw)
	use_sound_device "pcm.default { type file; slave.pcm { type null }; file \"$sound\" }"
	"$vitrine" render show.ini --size 8x1 --frames 100 -o - >frames
	[[ ! -s $sound ]]
	start
	eventually has_sounded
	eventually sound_device_is open
	ask pause
	eventually sound_device_is closed
	[[ $(od -An -v -td2 -w4 "$sound" | sort -u | xargs) == '8192 -4096' ]]
	rm "$sound"
	stop

	write_cuts '[system]' 'audio = spare' '[slide a]' 'video = a.mov' 'volume = 50'
	sound=$(mktemp /dev/shm/vitrine-XXXXXX-sound.raw)
	use_sound_device "pcm.spare { type file; slave.pcm { type null }; file \"$sound\" }"
	start
	eventually has_sounded
	rm "$sound"
	stop

	write_cuts '[slide a]' 'video = a.mov' 'volume = 50'
	use_sound_device ''
	start
	eventually grep -q "videos play without sound: cannot use ALSA's default device" log
	is_animating
	stop
}

a_buttons_clip_waits_without_a_decoder_and_then_plays() {
	numbered 0 20 10 a.mp4
	write_cuts '[slide menu]' 'color = red' 'layers = go' 'duration = forever' \
		'[layer go]' 'tap = clip' '[slide clip]' 'video = a.mp4'
	start
	eventually status_is '.videos[0].decoding == "waiting"'
	is_resting
	status_is '.videos[0].decoding == "waiting"'
	ask tap 50% 50%
	eventually status_is '.slide == "menu" and .slide_starts == 3'
	status_is '.frames > 4 and .skipped == []'
	stop
}

kill_loader() {
	pkill -KILL -P "$daemon" -f vitrine-load-video
}

is_given_up() {
	slide_is b || { kill_loader && false; }
}

a_clip_whose_loader_keeps_dying_is_left() {
	# Too long to be kept in memory.
	numbered 0 620 10 -preset ultrafast a.mp4
	write_cuts '[slide a]' 'video = a.mp4' 'duration = 1h' '[slide b]' 'color = white' 'duration = 1h'
	start
	is_animating
	eventually is_given_up
	ask status | grep -q 'a.mp4.*crashed'
	stop
}

only_a_clip_that_loops_is_kept() {
	numbered 0 10 30 a.mp4
	write_cuts '[slide a]' 'video = a.mp4'
	start
	eventually status_is '.videos[0].decoding == "memory" and .memory.loop_bytes > 0'
	ask status | grep -q '^Video: .*a.mp4, in memory'
	is_animating
	write_cuts '[slide a]' 'video = a.mp4' '[slide b]' 'video = a.mp4'
	ask reload
	eventually status_is '.slide == "b" and .memory.loop_bytes == 0 and .videos != []'
	stop
}

a_clip_too_large_for_the_machine_is_refused_by_name() {
	ffmpeg -nostdin -v error -f lavfi -i color=s=3840x2160:d=0.04 -preset ultrafast -refs 6 big.mp4
	write_cuts '[slide a]' 'video = big.mp4'
	VITRINE_MEMORY=416 refused 1 "big.mp4: is too large for this machine's memory" \
		"$vitrine" check show.ini
	VITRINE_MEMORY=1024 "$vitrine" check show.ini
}

run_cases \
	only_a_clip_that_loops_is_kept \
	a_clip_too_large_for_the_machine_is_refused_by_name \
	no_frame_is_lost_or_repeated_between_clips \
	a_video_goes_wherever_a_source_does \
	a_bad_clip_costs_only_its_slide \
	without_the_loader_the_package_is_named \
	a_show_is_exported_for_one_round \
	sound_goes_to_alsa_at_its_volume \
	a_buttons_clip_waits_without_a_decoder_and_then_plays \
	a_clip_whose_loader_keeps_dying_is_left
