#!/bin/bash
# The tiles of a wall against one large picture.

# shellcheck source=tests/cli/cli.sh
. "$VITRINE_SOURCE/tests/cli/cli.sh"

# Two of two by two screens of 83x47, with gaps of 5 and 3.
write_wall() {
	write_show '[display whole]' \
		'[display 21]' 'wall = 2x2' 'tile = 2 1' 'bezel = 5px 3px' \
		'[display 12]' 'wall = 2x2' 'tile = 1 2' 'bezel = 5px 3px' \
		'[defaults]' 'duration = 2s' "$@"
}

write_clip() {
	[[ -x $VITRINE_BUILD/src/loaders/video/vitrine-load-video ]] || skip 'built without video'
	write_show '[slide a]' 'effect = rotozoom'
	"$vitrine" render show.ini -o clip.mp4 --size 96x64 --frames 23 --fps 10
}

render() {
	"$vitrine" render show.ini -o - --date 2027-03-01 --time 0.4 --fps 1 --frames "$frames" "$@"
}

# Each slide is seen in its transition, and after it.
tiles_equal_the_whole() {
	local frames tile
	frames=$((2 * $(grep -c '^\[slide' show.ini)))
	render --display whole --size 171x97 >entire 2>said
	[[ ! -s said ]] || fail "$(<said)"
	for tile in 21+88+0 12+0+50; do
		convert -size 171x97 -depth 8 bgra:entire -crop "83x47${tile:2}" -adjoin bgra:part
		render --display "${tile:0:2}" --size 83x47 >tile
		cmp -s part tile || fail "tile ${tile:0:2} differs in frames" \
			"$(cmp -l part tile | awk '{ print int(($1 - 1) / (83 * 47 * 4)) }' | uniq | xargs)"
	done
}

# A slide for each name of a list, with the name in place of the dot.
slides_of() {
	"$vitrine" list --json | jq -r --arg lines "$2" \
		".$1[].name as \$name | \"[slide \\(\$name)]\", (\$lines | sub(\"[.]\"; \$name))"
}

effects_tile() {
	write_wall "$(slides_of effects 'effect = .')"
	tiles_equal_the_whole
}

transitions_tile() {
	write_wall '[slide first]' 'effect = rotozoom' "$(slides_of transitions $'effect = plasma\ntransition = .')"
	tiles_equal_the_whole
}

boxes_tile() {
	write_wall '[slide a]' 'model = torus' 'background = navy, teal' 'gradient = radial' 'padding = 9px' \
		'layers = card, zone' '[slide b]' 'text = Hi' 'background = red, blue' 'gradient = 30' \
		'layers = card' '[layer card]' 'text = Card' 'align = left' 'area = 50 20 80 60' 'radius = 15px' \
		'border = 3px #ffffff80' 'background = #000000c0, clear' 'angle = (20 * t)' \
		'[layer zone]' 'playlist = inner' 'area = 10 30 100 50' 'radius = 20px' 'padding = 4px' \
		'background = white, black' '[playlist inner]' 'slides = c' '[slide c]' 'effect = plasma'
	tiles_equal_the_whole
}

models_and_looks_tile() {
	write_wall '[slide a]' 'model = torus' '[slide b]' 'model = knot' 'style = hidden-line' \
		'[slide c]' 'model = cube' 'mapping = spans' 'colors = 256' 'dither = yes' \
		'[slide d]' 'effect = tunnel' 'resolution = 40x25' '[slide e]' 'model = sphere' 'soften = yes'
	tiles_equal_the_whole
}

pictures_text_and_zones_tile() {
	convert rose: rose.png
	write_wall 'layers = ticker, zone' '[slide a]' 'image = rose.png' 'fill = blur' 'text = Roses' \
		'[slide b]' 'image = rose.png' 'motion = pan' 'fit = cover' \
		'[slide c]' 'image = rose.png' 'colors = 256' '[slide x]' 'qr = x' '[slide y]' 'effect = wave' \
		'transition = swirl' '[layer ticker]' 'text = Across the gap' 'scroll = 37px' 'area = bottom' \
		'[layer zone]' 'playlist = inner' 'area = center' 'opacity = 70%' '[playlist inner]' 'slides = x, y'
	tiles_equal_the_whole
}

video_tiles() {
	write_clip
	write_wall '[slide a]' 'video = clip.mp4' '[slide b]' 'video = clip.mp4' 'fit = cover'
	tiles_equal_the_whole
}

a_turned_screen_shows_its_tile_turned() {
	write_show '[display whole]' '[display tile]' 'wall = 2x1' 'tile = 2 1' 'rotate = 90' \
		'[slide a]' 'effect = tunnel'
	"$vitrine" render show.ini -o whole.png --size 96x64
	"$vitrine" render show.ini -o tile.png --size 64x48 --display tile
	cmp <(convert whole.png -crop 48x64+48+0 -rotate 90 rgb:-) <(convert tile.png rgb:-)
}

with_sync_only_the_moment_counts() {
	write_clip
	write_show '[system]' 'sync = clock' '[defaults]' 'layers = ticker' 'duration = 1.7s' \
		'transition = random' '[slide a]' 'effect = feedback' '[slide b]' 'video = clip.mp4' \
		'[slide c]' 'model = torus' '[playlist all]' 'slides = a, b, c' 'order = shuffle' \
		'[layer ticker]' 'text = In step' 'scroll = 20px'
	local options=(show.ini -o - --size 64x36 --frames 12 --fps 2)
	"$vitrine" render "${options[@]}" --date '2027-03-01 12:00' >now
	"$vitrine" render "${options[@]}" --date '2027-02-28 11:00' --time 25h >earlier
	"$vitrine" render "${options[@]}" --date '2027-03-01 12:00:01' >later
	cmp now earlier
	if cmp -s now later; then fail 'the time makes no difference'; fi
}

run_cases boxes_tile \
	effects_tile transitions_tile models_and_looks_tile pictures_text_and_zones_tile \
	video_tiles a_turned_screen_shows_its_tile_turned with_sync_only_the_moment_counts
