#!/bin/bash
# Addresses in the commands that fetch once.

# shellcheck source=tests/fetch/server.sh
. "$VITRINE_SOURCE/tests/fetch/server.sh"

slide() {
	printf '%s\n' '[slide it]' "$@" >show.ini
}

check_says() {
	refused 1 "$1" "$vitrine" check show.ini
}

render() {
	"$vitrine" render show.ini --size 64x48 -o "$@"
}

# renders_as_file KEY NAME [OPTION...]
renders_as_file() {
	slide "$1 = www/$2"
	render file.png "${@:3}"
	slide "$1 = $site/$2?key=1"
	render address.png "${@:3}"
	cmp file.png address.png
	[[ $(asked "$2") == 1 && $(convert address.png -format %k info:) -gt 1 ]]
}

an_address_shows_as_its_file_would() {
	start_server
	convert -size 64x48 gradient:red-blue png:- | serve camera
	renders_as_file image camera
	echo 'Soup of the day' | serve note.txt
	renders_as_file text-file note.txt
	[[ ! -e ${XDG_CACHE_HOME:?}/vitrine ]]
}

a_document_has_its_pages_without_an_extension() {
	start_server
	printf '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="48"><path d="M0 0h64v48H0z" fill="%s"/></svg>' \
		red >one.svg
	sed s/red/lime/ one.svg >two.svg
	rsvg-convert -f pdf one.svg two.svg | serve export
	slide "image = $site/export?format=pdf"
	render second.png --time 15s
	[[ $(color_of second.png) == 00FF00 ]]
}

models_and_videos_too() {
	[[ -x $VITRINE_BUILD/src/loaders/video/vitrine-load-video ]] || skip 'built without video'
	start_server
	printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 3 2 1\n' | serve flag.obj
	renders_as_file model flag.obj
	ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=64x48:d=0.4 www/clip.mp4
	renders_as_file video clip.mp4 --time 0.2s
}

a_fetched_model_reads_no_local_file() {
	start_server
	printf 'mtllib %s\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 3 2 1\n' "$PWD/paint.mtl" |
		serve it.obj
	local color
	for color in '1 0 0' '0 1 0'; do
		printf 'newmtl paint\nKd %s\n' "$color" >paint.mtl
		slide 'model = www/it.obj'
		render "file-${color:0:1}.png"
		slide "model = $site/it.obj"
		render "address-${color:0:1}.png"
	done
	cmp address-0.png address-1.png
	if cmp -s file-0.png file-1.png; then false; fi
}

failures_name_their_cause_and_no_secret() {
	start_server
	serve_reply broken '503 hunter2' hunter2
	serve_reply portal '200 OK' '<!-- x --> <!DOCTYPE html><title>Log in</title>'
	serve_reply junk '200 OK' 'no picture'
	serve_reply local '302 Found' '' "Location: file://$PWD/hunter2.png"
	serve_reply circle '302 Found' '' 'Location: /circle?hunter2'
	printf 'HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nshort' | serve short.raw
	printf 'HTTP/1.1 200 OK\r\nContent-Length: 99999999\r\n\r\nlarge' | serve large.raw
	local name cause
	while read -r name cause; do
		slide "image = ${site/\/\////me:hunter2@}/$name?token=hunter2"
		check_says "show.ini:2: $site/…/"
		grep -qF -- "$cause" refusal || fail "$name: $(<refusal)"
		has_no hunter2 refusal
	done <<-EOF
		hunter2.png answered 404
		broken answered 503
		portal a web page came
		junk picture
		local only http and https
		circle redirected more than 5 times
		short cut short
		large limit of 64 MiB
	EOF
	[[ $(asked circle) == 6 ]]
	stop_server
	check_says 'cannot connect'
}

only_web_addresses_are_taken() {
	local value
	for value in 'image = file:///etc/hunter2' 'text-file = ftp://127.0.0.1/hunter2' \
		'image = https:/127.0.0.1/hunter2' 'video = <http://127.0.0.1/hunter2>'; do
		slide "$value"
		check_says 'must start with https:// or http://'
		has_no hunter2 refusal
	done
	slide 'image = http://me:hunter2/x@127.0.0.1/'
	check_says 'no proper host'
	has_no hunter2 refusal
	slide 'effect = plasma' 'palette = http://127.0.0.1/hunter2'
	check_says 'must be a file'
	has_no hunter2 refusal
}

headers_go_only_to_their_own_server() {
	start_server
	local other=$site
	port=
	start_server
	picture_of red | serve there.png
	serve_reply here '302 Found' '' 'Location: /near'
	serve_reply near '307 Moved' '' "Location: ${other#http:}/there.png"
	printf '\xef\xbb\xbf# The key\r\n\r\n X-Key :  hunter2 \r\n' >headers
	slide "image = ${site/\/\////me:secret@}/here" 'header-file = headers' 'contact = me@example.org'
	"$vitrine" check show.ini
	[[ $(grep -E '^GET /(here|near) ' requests | grep -F '|X-Key: hunter2|' | grep -c Basic) == 2 ]]
	grep '^GET /there.png .*|User-Agent: Vitrine/.*; me@example.org)|' requests >last
	has_no 'hunter2\|Authorization\|Referer' last

	printf 'X-Key: wide\r\n' | iconv -t utf-16 >headers
	"$vitrine" check show.ini
	grep -qF '|X-Key: wide|' requests

	echo 'Bearer hunter2' >headers
	check_says 'headers: line 1 is not a header'
	has_no hunter2 refusal
	slide "image = $site/here" "text-file = $other/there" 'header-file = headers'
	check_says 'two hosts'
}

certificates_are_verified() {
	local name
	for name in right:127.0.0.1 wrong:127.0.0.2; do
		openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test \
			-addext "subjectAltName=IP:${name#*:}" -keyout "${name%:*}.key" -out "${name%:*}.pem" 2>/dev/null
	done
	start_server cert=wrong.pem,key=wrong.key,verify=0
	picture_of red | serve it.png
	slide "image = $site/it.png"
	SSL_CERT_FILE=wrong.pem check_says certificate
	stop_server
	start_server cert=right.pem,key=right.key,verify=0
	check_says certificate
	[[ $(asked it.png) == 0 ]]
	export SSL_CERT_FILE=$PWD/right.pem
	"$vitrine" check show.ini
	serve_reply it.png '302 Found' '' "Location: ${site/https/http}/plain.png"
	check_says 'from https to http'
}

XDG_CACHE_HOME=$(mktemp -d)
export XDG_CACHE_HOME
trap 'rm -rf "$XDG_CACHE_HOME"' EXIT
run_cases an_address_shows_as_its_file_would a_document_has_its_pages_without_an_extension \
	models_and_videos_too \
	a_fetched_model_reads_no_local_file failures_name_their_cause_and_no_secret \
	only_web_addresses_are_taken headers_go_only_to_their_own_server certificates_are_verified
