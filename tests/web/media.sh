#!/bin/bash
# The media folder through vitrine-web.

# shellcheck source=tests/web/web.sh
. "$VITRINE_SOURCE/tests/web/web.sh"

files_come_and_go() {
	start_web
	local name='a+b "c" <i>; 100% é.png' encoded
	encoded=$(jq -rn --arg name "$name" '$name | @uri')
	api 201 PUT "media/new/deeper/$encoded" -T yellow.png
	cmp yellow.png "media/new/deeper/$name"
	[[ $(stat -c %a "media/new/deeper/$name") == 664 ]]
	api 200 GET "media/new/deeper/$encoded"
	cmp yellow.png body
	api 200 GET media/new/deeper
	# shellcheck disable=SC2016
	body_is --arg name "$name" '(.entries | map([.name, .kind])) == [[$name, "picture"]] and .free_bytes > 0'
	api 200 GET "thumbnail/new/deeper/$encoded"
	[[ $(colour_at jpeg:body 200 150) == 110 ]]

	touch media/new/{talk.pptx,tune.mp3,room.ics,news.xml}
	api 200 GET media/new
	body_is '.entries | map(select(.remedy) | .name) == ["talk.pptx"]'
	body_is '.entries | map(select(.kind == "table") | .name) | sort == ["news.xml", "room.ics"]'

	api 201 PUT media/empty/
	api 409 POST rename -d '{"from": "new", "to": "empty"}'
	api 409 PUT media/empty -d text
	api 200 POST rename -d '{"from": "new", "to": "empty/old"}'
	api 200 DELETE media/empty/old
	local undo
	undo=$(jq -c '. + {to: "back"}' body)
	api 404 GET media/empty/old
	api 200 GET media
	body_is '.entries | map(.name) == ["empty"]'
	api 200 POST undelete -d "$undo"
	cmp yellow.png "media/back/deeper/$name"
	stop_web
}

what_was_deleted_long_ago_is_gone() {
	prepare
	local recent=media/.trash/$EPOCHSECONDS-1 old=media/.trash/$((EPOCHSECONDS - 4000))-2
	mkdir -p "$old/folder" "$recent"
	ln -s "$PWD/etc" "$old/folder/link"
	launch_web
	eventually test ! -e "$old"
	[[ -e $recent && -e etc/show.ini ]]
	stop_web
}

two_editors_cannot_overwrite_each_other() {
	start_web
	api 201 PUT media/menu.txt -d first -H 'If-None-Match: *'
	local tag
	tag=$(header ETag)
	api 412 PUT media/menu.txt -d other -H 'If-None-Match: *'
	api 200 PUT media/menu.txt -d later -H "If-Match: $tag"
	api 412 PUT media/menu.txt -d stale -H "If-Match: $tag"
	api 412 DELETE media/menu.txt -H "If-Match: $tag"
	[[ $(<media/menu.txt) == later ]]
	stop_web
}

drafts_are() {
	(($(find "/proc/$server/fd" -lname "$PWD/media/[#.]*" | wc -l) == $1))
}

an_upload_appears_whole_or_leaves_nothing() {
	start_web
	local address=${url#*//} path
	echo old >media/kept.bin
	for path in kept.bin new/folder/file.bin; do
		exec 3<>"/dev/tcp/${address/://}"
		printf 'PUT /api/media/%s HTTP/1.1\r\nHost: localhost\r\nContent-Length: 900000\r\n' $path >&3
		printf 'Authorization: Basic %s\r\n\r\n' "$(printf ':%s' "$password" | base64)" >&3
		head -c 300000 /dev/zero >&3
		eventually drafts_are 1
		[[ $(ls media) == kept.bin && $(<media/kept.bin) == old ]]
		exec 3>&-
		eventually drafts_are 0
	done
	api 507 PUT media/huge.bin -H 'Content-Length: 900000000000000' -d x
	body_is '.error | test("no room")'
	[[ $(ls -A media) == kept.bin && $(<media/kept.bin) == old ]]

	head -c 20M /dev/urandom >large
	api 201 PUT media/chunked.bin -T - <large
	cmp large media/chunked.bin
	stop_web
}

# The server cannot tell its own delay, such as a slow card's, from the client's.
an_upload_outlasts_a_stall() {
	start_web
	api 201 PUT media/late.txt -T - < <(echo early && sleep 35 && echo late)
	[[ $(<media/late.txt) == $'early\nlate' ]]
	stop_web
}

nothing_leads_out_of_the_folder() {
	start_web
	ln -s .. media/up
	ln -s ../secret.png media/link.png
	mkfifo media/pipe.txt
	echo mine >media/mine.txt
	local case status path
	for case in 400:../secret.txt 400:%2e%2e/secret.txt 400:..%2fsecret.txt 400:a/../../secret.txt \
		"400:$PWD/secret.txt" 400:..%5csecret.txt 400:mine.txt%00.png 400:.trash/x 400:%ff \
		404:up/secret.txt 403:link.png 403:pipe.txt; do
		status=${case%%:*} path=${case#*:}
		api "$status" GET "media/$path"
		api "$status" GET "thumbnail/$path"
		api "$status" PUT "media/$path" -d changed
		api "$status" DELETE "media/$path"
	done
	api 400 DELETE media/
	api 400 POST rename -d '{"from": "../secret.txt", "to": "got.txt"}'
	api 400 POST rename -d '{"from": "mine.txt", "to": "../out.txt"}'
	api 404 POST rename -d '{"from": "mine.txt", "to": "up/out.txt"}'
	api 200 DELETE media/mine.txt
	api 404 POST undelete -d '{"undo": "../../secret.txt", "to": "got.txt"}'
	api 200 GET media/
	body_is '.entries == []'
	[[ $(<secret.txt) == 'top secret' && ! -e out.txt && -L media/link.png ]]
	stop_web
}

a_show_among_the_media_cannot_be_replaced_as_media() {
	start_web --config media/show.ini
	api 403 PUT media/show.ini -d anything
	api 201 PUT media/other.ini -d anything
	api 403 POST rename -d '{"from": "other.ini", "to": "show.ini"}'
	put_show 200 '[slide all]' 'image = .'
	api 403 DELETE media/show.ini
	stop_web
}

uploads_never_run_in_the_page() {
	start_web
	local name
	for name in page.html drawing.svg; do
		api 201 PUT media/$name -d '<svg xmlns="http://www.w3.org/2000/svg"><script>1</script></svg>'
		api 200 GET media/$name
		[[ $(header Content-Type) == application/octet-stream && $(header X-Content-Type-Options) == nosniff ]]
		[[ $(header Content-Disposition) == attachment && $(header Content-Security-Policy) == sandbox* ]]
	done
	stop_web
}

a_thumbnail_follows_its_file() {
	start_web
	cp yellow.png media/a.png
	api 200 GET thumbnail/a.png
	[[ $(colour_at jpeg:body 200 150) == 110 ]]
	cp body first
	api 200 GET thumbnail/a.png
	cmp first body
	api 200 PUT media/a.png -T secret.png
	api 200 GET thumbnail/a.png
	[[ $(colour_at jpeg:body 200 150) == 101 ]]
	api 200 PUT media/a.png -d 'no picture'
	api 422 GET thumbnail/a.png
	stop_web
}

run_cases files_come_and_go what_was_deleted_long_ago_is_gone two_editors_cannot_overwrite_each_other \
	an_upload_appears_whole_or_leaves_nothing an_upload_outlasts_a_stall \
	nothing_leads_out_of_the_folder a_show_among_the_media_cannot_be_replaced_as_media \
	uploads_never_run_in_the_page a_thumbnail_follows_its_file
