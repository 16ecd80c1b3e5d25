#!/bin/bash
# The daemon and its show through vitrine-web.

# shellcheck source=tests/web/web.sh
. "$VITRINE_SOURCE/tests/web/web.sh"

commands_reach_the_daemon() {
	start_both
	api 200 POST command -d '{"command": "next"}'
	api 200 GET status
	body_is '.slide == "green"'
	api 200 GET screenshot
	[[ $(colour_at jpeg:body 32 24) == 010 ]]
	api 422 POST command -d '{"command": "show", "slide": "gren"}'
	body_is '.error | test("green")'
	api 400 POST command -d '{"command": "dance"}'
	api 400 POST command -d '[1'
	api 413 POST command -d "$(printf '%70000s' x)"
	stop
	api 503 GET status
	put_show 200 '[slide later]' 'color = red'
	body_is '.reload_error | test("not running")'
	stop_web
}

a_show_is_checked_saved_and_reloaded() {
	start_both
	cp etc/show.ini first.ini
	chmod 640 etc/show.ini
	api 200 GET show
	cmp body first.ini
	local tag
	tag=$(header ETag)
	put_show 422 '[slide a]' 'color = red' 'duraton = 5s' '' '[slide b]' 'effect = tunel'
	body_is '.problems | map(.line) == [3, 6] and (.[0].message | test("duration"))'
	cmp etc/show.ini first.ini

	cp yellow.png media/
	printf '\xef\xbb\xbf; Ours\r\n[slide a]\r\n  image = ../media/yellow.png ; yes\r\n' >second.ini
	api 200 PUT show --data-binary @second.ini -H "If-Match: $tag"
	cmp etc/show.ini second.ini
	[[ $(stat -c %a etc/show.ini) == 640 ]]
	eventually screen_is 110
	api 412 PUT show --data-binary @first.ini -H "If-Match: $tag"
	cmp etc/show.ini second.ini

	put_show 200 '[slide a]' "image = $PWD/media/later.png"
	body_is '.problems | map([.line, .severity]) == [[2, "warning"]]'
	api 200 GET versions
	body_is 'map(.id) == [2, 1]'
	api 200 GET versions/1
	cmp body first.ini
	api 404 GET versions/../password
	stop
	stop_web
}

of_editors_who_save_at_once_one_wins() {
	start_web
	api 200 GET show
	local editor tag editors=()
	tag=$(header ETag)
	for editor in 1 2 3 4 5 6; do
		printf '[slide by-%s]\ncolor = red\n' $editor | curl -s -u ":$password" -X PUT --data-binary @- \
			-H "If-Match: $tag" -o /dev/null -w "%{http_code} by-$editor\n" "$url/api/show" >>results &
		editors+=($!)
	done
	wait "${editors[@]}"
	[[ $(grep -c ^412 results) == 5 ]]
	grep -qxF "[slide $(grep -oP '^200 \K.*' results)]" etc/show.ini
	stop_web
}

a_show_names_nothing_outside_the_folder() {
	start_web
	ln -s ../secret.txt media/link.txt
	local line
	for line in "text-file = $PWD/secret.txt" 'text-file = ../secret.txt' 'text-file = show.ini' \
		"text-file = $PWD/media/../secret.txt" "text-file = $PWD/media/link.txt" \
		"image = $PWD/media/.*/secret.png" "image = $PWD/media-other" "image = $PWD/*.png" \
		$'effect = tunnel\ntexture = ../secret.png' $'text = a\nfont = ../secret.ttf' \
		'model = ../secret.glb' 'table = ../secret.txt' $'color = red\n[music m]\nsource = ..' \
		$'image = http://127.0.0.1:1/a.png\nheader-file = ../media/link.txt'; do
		put_show 422 '[slide a]' "$line"
		body_is '.problems[0].message | test("inside|leads out")'
		api 422 POST preview --data-binary @sent.ini
	done
	stop_web
}

a_header_file_keeps_to_its_address() {
	start_web
	local own='image = http://127.0.0.1:1/a.png' key='header-file = ../secret.txt'
	put_show 422 '[slide a]' "$own" "$key"
	body_is '.problems[0].message | test("cannot send it to a new address")'
	cp sent.ini etc/show.ini
	put_show 200 '[slide a]' "$own" "$key" 'duration = 5s'
	put_show 200 '[slide b]' 'color = red' '[slide a]' "$own" "$key"
	start
	status_is '.config_error == null and (.addresses | length) == 1'
	stop
	put_show 422 '[slide a]' "${own/a.png/b.png}" "$key"
	put_show 422 '[slide a]' "$own" "$key" 'text-file = http://127.0.0.1:1/b.txt'
	put_show 422 '[slide a]' "$own" "${key/txt/png}"
	api 422 POST preview --data-binary @sent.ini
	stop_web
}

skips_the_link() {
	status_is '[.skipped[].cause] | any(test("lies outside"))'
}

a_model_brings_in_no_texture_from_outside() {
	start_web
	printf 'mtllib a.mtl\nusemtl m\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n' >media/a.obj
	printf '%s\n' '[slide a]' 'model = ../media/a.obj' 'style = flat' 'spin = 0 0 0' >draft.ini
	cp secret.png media/allowed.png
	printf 'newmtl m\nKd 1 1 1\nmap_Kd allowed.png\n' >media/a.mtl
	api 200 POST 'preview?size=64x48' --data-binary @draft.ini
	[[ $(colour_at jpeg:body 32 24) == 101 ]]
	sed -i 's|allowed|../secret|' media/a.mtl
	api 200 POST 'preview?size=64x48' --data-binary @draft.ini
	[[ $(colour_at jpeg:body 32 24) != 101 ]]
	stop_web
}

links_lead_nowhere_until_the_file_is_edited_by_hand() {
	start_both
	mkdir media/photos
	cp yellow.png media/photos/b.png
	ln -s ../../secret.png media/photos/a.png
	put_show 200 '[slide a]' "image = $PWD/media/photos" 'duration = 1h' 'transition = cut'
	api 200 POST 'preview?size=64x48' --data-binary @sent.ini
	[[ $(colour_at jpeg:body 32 24) == 110 ]]
	eventually screen_is 110
	eventually skips_the_link
	stop

	echo broken >etc/show.ini
	start
	status_is '.source == "last-good"'
	eventually skips_the_link
	stop

	{ cat sent.ini; echo '; by hand'; } >etc/show.ini
	"$vitrine" render etc/show.ini --size 64x48 -o own.png
	[[ $(colour_at own.png 32 24) == 101 ]]
	stop_web
}

a_preview_is_of_any_date_and_upright() {
	start_web
	printf '%s\n' '[display]' 'rotate = 90' '[slide usual]' 'color = blue' 'layers = corner' \
		'[layer corner]' 'color = lime' 'area = 0 0 50% 50%' \
		'[slide feast]' 'color = red' '[playlist feast]' 'slides = feast' 'when = 12-25' >draft.ini
	api 200 POST 'preview?date=2030-12-25+10:00&size=320x160' --data-binary @draft.ini
	[[ $(colour_at jpeg:body 120 240) == 100 ]]
	api 200 POST 'preview?date=2030-12-26+10:00&size=320x160&side=160' --data-binary @draft.ini
	[[ $(identify -format %wx%h jpeg:body) == 80x160 ]]
	[[ $(colour_at jpeg:body 20 40)$(colour_at jpeg:body 60 40)$(colour_at jpeg:body 20 120) == 010001001 ]]
	api 422 POST 'preview?date=soon' --data-binary @draft.ini
	api 422 POST 'preview?slide=--help' --data-binary @draft.ini
	api 422 POST 'preview?size=99999x99999' --data-binary @draft.ini
	stop_web
}

renderer_gives_way() {
	[[ $(ps -o cls=,ni= --ppid "$server") == *IDL* ]]
}

previews_give_way_and_end_with_the_service() {
	prepare
	set_password <<<"$password"
	launch_web
	printf '[slide a]\nmodel = torus\nstyle = pbr\n' >draft.ini
	curl -s -u ":$password" --data-binary @draft.ini "$url/api/preview?size=4096x4096&n=[1-20]" >/dev/null &
	eventually renderer_gives_way
	stop_web
}

code_on_screen_is() {
	ask screenshot screen.png && [[ $(zbarimg -q --raw --nodbus screen.png) == "$1" ]]
}

# Every slide of the default show is to have it, so the test looks at one with layers and one without.
the_screen_invites_until_the_owner_has_a_show() {
	prepare
	cp "$VITRINE_SOURCE/etc/vitrine.ini" etc/show.ini
	set_password <<<"$password"
	launch --output headless --size 640x360
	eventually status_is '.slide != null'
	ask pause
	launch_web
	patience=240 eventually code_on_screen_is "$url"
	ask show "$(field '.slides[-1]')"
	patience=240 eventually code_on_screen_is "$url"
	put_show 200 '[slide mine]' 'color = yellow'
	eventually slide_is mine
	api 200 POST command -d '{"command": "invite", "text": "Hello", "address": "http://sign"}'
	ask reload
	ask screenshot screen.png
	[[ $(identify -format %k screen.png) == 1 ]]
	stop_web
	stop
}

run_cases commands_reach_the_daemon a_show_is_checked_saved_and_reloaded \
	of_editors_who_save_at_once_one_wins a_show_names_nothing_outside_the_folder \
	a_header_file_keeps_to_its_address a_model_brings_in_no_texture_from_outside \
	links_lead_nowhere_until_the_file_is_edited_by_hand a_preview_is_of_any_date_and_upright \
	previews_give_way_and_end_with_the_service the_screen_invites_until_the_owner_has_a_show
