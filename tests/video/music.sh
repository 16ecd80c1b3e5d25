#!/bin/bash
# Music, as ALSA receives it from a running daemon.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

# Starts the daemon with a file for a sound card. A loader can write only to one in /dev/shm.
start_recording() {
	# So that all have settled at once.
	find . -type f -exec touch -d '1 hour ago' {} +
	sound=$(mktemp /dev/shm/vitrine-XXXXXX-sound.raw)
	echo "pcm.default { type file; slave.pcm { type null }; file \"$sound\"; truncate false }" \
		>alsa.conf
	ALSA_CONFIG_PATH=$PWD/alsa.conf start
	trap 'rm -f "$sound"; stop_helpers' EXIT
}

# make_sound EXPRESSIONS SECONDS RATE ARGUMENT...
make_sound() {
	ffmpeg -nostdin -v error -f lavfi -i "aevalsrc='$1':d=$2:s=$3" "${@:4}"
}

samples() {
	od -An -v -td2 -w4 "$sound" | awk '$1 || $2 || heard { heard = 1; print $1, $2 }'
}

# Prints how long each value of the left channel lasts.
runs() {
	samples | cut -d ' ' -f 1 | uniq -c | awk '{ printf "%s:%s ", $2, $1 }'
}

has_recorded() {
	(($(stat -c %s "$sound") > $1 * 48000 * 4))
}

last_sample_is() {
	local size=$(($(stat -c %s "$sound") / 4 * 4))
	((size > 0)) && [[ $(od -An -td2 -j $((size - 4)) -N 4 "$sound" | xargs) == "$1" ]]
}

device_is_closed() {
	! pgrep -P "$daemon" -f vitrine-load-video >/dev/null
}

tracks_follow_without_a_gap_and_a_bad_one_is_skipped() {
	mkdir -p music/disc
	make_sound '0.125|0' 0.25 48000 'music/2 one.flac'
	echo 'no sound' >'music/3 bad.mp3'
	make_sound '0.25|0' 0.3 48000 'music/10 two.WAV'
	make_sound '0.5|0' 0.35 48000 -c:a alac music/disc/three.m4a
	touch music/cover.jpg music/list.m3u
	write_show '[music shop]' 'source = music' 'volume = 50%'
	refused 1 '3 bad.mp3' "$vitrine" check show.ini
	start_recording
	eventually has_recorded 1
	ask reload
	eventually has_recorded 2
	status_is '.music.name == "shop" and .music.file and .music.error == null'
	status_is '[.skipped[].file | split("/")[-1]] == ["3 bad.mp3"]'
	stop
	local round='2048:12000 4096:14400 8192:16800 '
	[[ $(runs) == "$round$round"* ]] || fail "$(runs)"
}

# The tone repeats every 1200 samples, so a gap spoils that many. A lossy track's ends may ring.
a_tone_that_is_cut_into_tracks_comes_out_whole() {
	local tone='cos(2*PI*440*t)/2' kind ringing
	for kind in flac mp3 m4a; do
		make_sound "$tone|$tone" 1 44100 -af atrim=end_sample=22050 -b:a 320k "1.$kind" \
			-af atrim=start_sample=22050,asetpts=N/SR/TB -b:a 320k "2.$kind"
		write_show '[music tone]' "source = *.$kind"
		start_recording
		eventually has_recorded 2
		stop
		ringing=$(samples | awk 'NR > 1300 && NR < 60000 && ($1 - before[NR % 1200]) ^ 2 > 300 ^ 2 { odd++ }
			{ before[NR % 1200] = $1 } END { print (NR > 60000 ? odd + 0 : NR) }')
		[[ $ringing == 0 || ($kind != flac && $ringing -lt 1000) ]] || fail "$kind: $ringing"
		rm "$sound"
	done
}

music_fades_down_under_a_video_and_comes_back() {
	make_sound '0.5|0' 2 48000 music.flac
	"$VITRINE_SOURCE/tests/video/numbered" 0 10 10 -f lavfi -i "aevalsrc='0|0.5':s=48000:d=1" \
		-c:a pcm_s16le talk.mov
	write_show '[music a]' 'source = music.flac' 'duck = 25%'
	printf '[slide talk]\nvideo = talk.mov\nvolume = 50\nduration = forever\nkey = a\n' >>show.ini
	start_recording
	eventually last_sample_is '16384 0'
	ask show talk
	eventually last_sample_is '4096 8192'
	ask next
	eventually last_sample_is '16384 0'
	samples | awk 'NR > 1 && ($1 - last) ^ 2 > 4 { exit 1 } { last = $1 }'

	# The video keeps its sound when the music ends under it.
	ask show talk
	eventually last_sample_is '4096 8192'
	echo 'when = 2001-01-01' | sed -i '/^duck/r /dev/stdin' show.ini
	ask reload
	eventually last_sample_is '0 8192'
	stop
}

rules_choose_and_a_dark_screen_is_silent() {
	make_sound '0.125|0' 1 48000 usual.flac
	make_sound '0.25|0' 1 48000 today.wav
	local usual=('[system]' 'clock = trust' '[music usual]' 'source = usual.flac')
	write_show "${usual[@]}" '[music today]' 'source = today.wav' 'when = from 2001-01-01'
	start_recording
	eventually last_sample_is '8192 0'
	write_show "${usual[@]}" '[music today]' 'source = today.wav' 'when = 2001-01-01'
	ask reload
	eventually last_sample_is '4096 0'

	ask message Fire --style alert
	eventually device_is_closed
	ask message --clear
	eventually last_sample_is '4096 0'
	write_show "${usual[@]}" '[display]' 'on = 2001-01-01'
	ask reload
	eventually device_is_closed
	ask message Closed
	eventually status_is '.screen == "on" and .music == null'
	stop
}

trouble_is_named_and_passes() {
	write_show '[system]' 'audio = missing' '[music a]' 'source = music'
	mkdir music
	start_recording
	eventually status_is '.music.error // "" | contains("holds no music")'
	make_sound '0.125|0' 20 8000 music/a.flac
	eventually status_is '.music.error // "" | contains("missing device")'
	write_show '[music a]' 'source = music'
	ask reload
	eventually status_is '.music.error == null'

	make_sound '0.25|0' 1 48000 music/b.flac
	kill -KILL "$(pgrep -P "$daemon" -f vitrine-load-video)"
	eventually last_sample_is '8192 0'
	stop
}

# heard_on CONNECTOR CARD: the show's sound reaches that card of a Raspberry Pi 4, and no other.
heard_on() {
	sound=$stem-$2
	: >"$stem-vc4hdmi0"
	: >"$stem-vc4hdmi1"
	ALSA_CONFIG_PATH=$PWD/alsa.conf "$VITRINE_BUILD/tests/video/hdmi-daemon" "$1" 2>>log &
	daemon=$!
	eventually last_sample_is '8192 0'
	stop
	[[ $(find "$stem"-* -size +0) == "$sound" ]] || fail "$(ls -l "$stem"-*)"
}

sound_goes_to_the_connector_that_has_the_picture() {
	stem=$(mktemp /dev/shm/vitrine-XXXXXX)
	trap 'rm -f "$stem"*; stop_helpers' EXIT
	cat >alsa.conf <<-EOF
		pcm.hdmi {
			@args [ CARD DEV ]
			@args.CARD.type string
			@args.DEV.type integer
			type file; slave.pcm { type null }; truncate false
			file { @func concat; strings [ "$stem-" \$CARD ] }
		}
	EOF
	make_sound '0.25|0' 20 48000 -f lavfi -i color=s=32x32:d=20:r=5 -c:a flac clip.mkv
	make_sound '0.25|0' 20 48000 track.flac
	write_show '[system]' 'audio = hdmi' '[slide clip]' 'video = clip.mkv' 'volume = 100%'
	heard_on HDMI-A-2 vc4hdmi1
	heard_on HDMI-A-1 vc4hdmi0
	write_show '[system]' 'audio = hdmi' '[music shop]' 'source = track.flac'
	heard_on HDMI-A-2 vc4hdmi1
}

run_cases tracks_follow_without_a_gap_and_a_bad_one_is_skipped \
	a_tone_that_is_cut_into_tracks_comes_out_whole music_fades_down_under_a_video_and_comes_back \
	rules_choose_and_a_dark_screen_is_silent trouble_is_named_and_passes \
	sound_goes_to_the_connector_that_has_the_picture
