# shellcheck shell=bash
# Sourced by the trials.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

vitrine=$VITRINE_BUILD/tests/trials/vitrine-on-trial

# A small file of every kind, old enough to have settled.
write_media() {
	mkdir photos
	convert -size 24x16 gradient:red-blue photos/1.png
	convert -size 16x24 gradient:lime-black photos/2.jpg
	convert -delay 5 -size 8x8 xc:red xc:blue -loop 0 moving.gif
	printf 'Tea\t2.10\n' >prices.txt
	printf 'mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n' >a.obj
	printf 'newmtl a\nmap_Kd photos/1.png\n' >a.mtl
	ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=32x18:d=0.4 -pix_fmt yuv420p clip.mp4
	printf '1\n00:00:00,000 --> 00:00:01,000\nHello\n' >clip.srt
	touch -d yesterday photos/* ./*
}

need_video() {
	[[ -x $VITRINE_BUILD/src/loaders/video/vitrine-load-video ]] || skip 'built without video'
}

has_no_loaders() {
	! pgrep --parent "$daemon" >/dev/null
}
