# shellcheck shell=bash
# Sourced by the trials and the fuzzers.

# A triangle with every kind of map, which a joint turns and a morph target bends.
write_rigged_model() {
	perl -e 'print pack "f<*", 0,0,0, 1,0,0, 0,1,0,  0,0, 1,0, 0,1,  (1,0,0,0) x 3,  0,1,  0,0,0,1, 0,0.6,0,0.8;
		print pack "C*", (0) x 12' >rig.bin
	cat >rig.gltf <<-'JSON'
		{"asset": {"version": "2.0"}, "buffers": [{"uri": "rig.bin", "byteLength": 160}],
		"bufferViews": [{"buffer": 0, "byteLength": 160}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
		{"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"},
		{"bufferView": 0, "byteOffset": 60, "componentType": 5126, "count": 3, "type": "VEC4"},
		{"bufferView": 0, "byteOffset": 108, "componentType": 5126, "count": 2, "type": "SCALAR"},
		{"bufferView": 0, "byteOffset": 116, "componentType": 5126, "count": 2, "type": "VEC4"},
		{"bufferView": 0, "byteOffset": 148, "componentType": 5121, "count": 3, "type": "VEC4"}],
		"images": [{"uri": "logo.png"}], "samplers": [{"wrapS": 33071}], "textures": [{"source": 0, "sampler": 0}],
		"materials": [{"doubleSided": true, "alphaMode": "BLEND", "normalTexture": {"index": 0},
		"emissiveTexture": {"index": 0}, "emissiveFactor": [1, 1, 1], "occlusionTexture": {"index": 0},
		"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 0}}}],
		"meshes": [{"primitives": [{"material": 0, "targets": [{"POSITION": 0}],
		"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "WEIGHTS_0": 2, "JOINTS_0": 5}}]}],
		"scenes": [{"nodes": [0, 1]}], "nodes": [{"mesh": 0, "skin": 0}, {"scale": [1, 1, 1]}], "skins": [{"joints": [1]}],
		"animations": [{"samplers": [{"input": 3, "output": 4}, {"input": 3, "output": 3, "interpolation": "STEP"}],
		"channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}},
		{"sampler": 1, "target": {"node": 0, "path": "weights"}}]}]}
	JSON
}

# A small file of every kind, in the working folder, old enough to have settled.
write_samples() {
	mkdir photos music
	convert -size 24x16 gradient:red-blue -write photos/1.png -write sky.hdr +delete \
		-size 16x24 gradient:lime-black -write photos/2.jpg +delete \
		-size 8x8 xc:none -fill orange -draw 'rectangle 1,1 6,5' -write logo.png +delete \
		-delay 5 xc:red xc:blue -loop 0 moving.gif
	printf 'Tea\t2.10\n' >prices.txt
	printf '%s\n' Dish,Price,Group,Photo Tea,2.10,Hot,logo.png Soup,4.50,Hot, Juice,3,Cold, >menu.csv
	printf '%s\n' BEGIN:VCALENDAR BEGIN:VEVENT UID:a DTSTART:20200101T090000 DURATION:PT8H \
		RRULE:FREQ=DAILY SUMMARY:Open END:VEVENT END:VCALENDAR >rooms.ics
	printf '%s\n' 'mtllib a.mtl' 'usemtl a' 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'v 0 0 1' 'vt 0 0' \
		'f 1/1 2/1 3/1' 'f 1/1 3/1 4/1' 'l 2 4' >a.obj
	printf 'newmtl a\nmap_Kd logo.png\n' >a.mtl
	write_rigged_model
	ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=32x18:d=0.4 -f lavfi -i sine=d=0.5:r=48000 \
		-map 0 -pix_fmt yuv420p clip.mp4 -map 1 music/1.wav -map 1 music/2.flac
	printf '1\n00:00:00,000 --> 00:00:01,000\nHello\n' >clip.srt
	touch -d yesterday photos/* music/* ./*

	echo 'pcm.default { type null }' >alsa.conf
	export ALSA_CONFIG_PATH=$PWD/alsa.conf
}
