# shellcheck shell=bash
# What $vitrine makes of a release's shows. `record` keeps the answers of the release itself, and
# released.sh compares today's with those. $release is the release's folder beside this file.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

export TZ=UTC LC_ALL=C.UTF-8

# Each picture has colours of its own, so a frame tells which file it came from.
write_stand_ins() {
	mkdir -p srv/{offers,photos} photos posters adverts mqtt
	local names=(srv/offers/{1,2}.png srv/photos/{1,2}.png photos/1.png posters/{1,2}.png adverts/1.png
		map.png coffee.jpg) colors=(red lime blue yellow cyan magenta orange white green navy) i options=()
	for i in "${!names[@]}"; do
		options+=("xc:${colors[i]}" -fill gray -draw 'rectangle 0,0 20,20' -write "${names[i]}" +delete)
	done
	convert -size 64x48 "${options[@]}" xc:none -fill crimson -draw 'rectangle 8,8 56,40' logo.png
	cp logo.png srv
	rsvg-convert --format pdf --output lunch.pdf ../etc/examples/photos/{lake,dunes}.svg
	cp ../etc/examples/menu-board/prices.txt ../etc/examples/lobby/news.txt .
	cp prices.txt srv
	echo sesame >mqtt/password
	ffmpeg -nostdin -v error -f lavfi -i 'color=teal:64x36:2:d=12,drawbox=w=20:c=white:t=fill' \
		-pix_fmt yuv420p film.mp4
	cp film.mp4 advert.mp4
	cp "$VITRINE_SOURCE/tests/upgrade/shoe.glb" .
}

# Leaves the shows in the working folder, with files in place of those that the manual imagines. An
# example that has no slide gets one, and those for the MQTT bridge are set aside.
unpack_shows() {
	cp -r --no-preserve=mode "${release:?}"/shows/* .
	(cd manual && write_stand_ins)
	grep -lx '\[mqtt\]' manual/*.ini | xargs -I % mv % %.mqtt
	sed -i 's|/srv/vitrine/|srv/|' manual/*.ini
	local show
	while read -r show; do
		printf '[slide any]\ncolor = teal\n' >>"$show"
	done < <(grep -L '^\[slide' manual/*.ini)
	find . -exec touch -d yesterday {} +
}

# Prints each show with each of its displays, which may have no name.
list_screens() {
	local show
	for show in etc/*.ini etc/examples/*.ini docs/gallery/*.ini manual/*.ini; do
		{ grep -oP '^\[display \K[^]]+' "$show" || echo; } | sed "s|^|$show |"
	done
}

# The days around Christmas, on which one example closes.
print_plans() {
	local show display
	while read -r show display; do
		"$vitrine" plan "$show" ${display:+--display "$display"} --from 2027-12-24 --to 2027-12-27 --json |
			jq -r --arg name "$show $display" '.periods[] | [$name, .start, .end, .screen, .playlist // "-",
				(.slides | join(","))] | join(" ")'
	done < <(list_screens)
}

# draw_strip SHOW DISPLAY FILE: twelve small frames, one below the other, from two minutes of play.
# Releases need not be in step with each other, so a wall is drawn as if it ran free.
draw_strip() {
	sed '/^sync = clock/d' "$1" >"$1.free"
	"$vitrine" render "$1.free" ${2:+--display "$2"} --size 256x144 --date '2027-03-01 10:09' --time 5 \
		--frames 12 --fps 0.099 --threads 1 -o - |
		convert -size 256x1728 -depth 8 bgra:- -alpha off -scale 12.5% -depth 8 -strip "$3"
}

strip_name() {
	echo "$(basename "$1" .ini)${2:+-$2}.png"
}

print_json_paths() {
	jq -r --arg name "$1" 'paths(type != "null") as $path | [$name, ($path[] | strings)] | join(".")'
}

# Every name that a show or a script may hold. A daemon must be running.
print_names() {
	local command
	{
		"$vitrine" list --json | jq -r '(del(.keys) | to_entries[] | "\(.key) \(.value[].name)"),
			(.keys[][] | "key \(.name)", "key \(.name) = \(.choices[]?)")'
		for command in $("$vitrine" --help | grep -oP '^  \K[a-z-]+(?=  )'); do
			echo "vitrine $command"
			"$vitrine" "$command" --help | sed -En "s/^ +(-., )?(--[a-z-]+).*/vitrine $command \\2/p"
		done
		ask status --json | jq 'del(.temperature_celsius, .under_voltage, .clock.source)' |
			print_json_paths status
		ask status --prometheus | grep -oP '^vitrine_(?!temperature|under_voltage)\w+'
	} | sort -u
}
