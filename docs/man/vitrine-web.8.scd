vitrine-web(8)

# NAME

vitrine-web - run a sign from a browser

# SYNOPSIS

*vitrine-web* [_option_...]

*vitrine-web* *--set-password* [*--state-dir* _folder_]

# DESCRIPTION

*vitrine-web* serves a page that shows what is on the screen, steers it, and edits
the media folder and the show of *vitrine.ini*(5). It keeps no second copy of the
show. It normally runs as *vitrine-web.service*, on port 8443.

It serves nothing until a password is set. While the show is the one that Vitrine
comes with, the screen says how to set the password, and then shows the page's
address with a QR code.

# OPTIONS

To give the service options, run *systemctl edit vitrine-web* and add a line such as
_Environment="OPTIONS=--host sign.example.org"_ under _[Service]_.

*--set-password*
	Reads a password from standard input, stores its hash and exits. It takes effect at
	once, and ends every login. Blanks at either end do not count.

*--listen* _address_:_port_
	Where to listen, such as _127.0.0.1:8080_ or _[::1]:8080_. It speaks HTTP on
	loopback, unless it is given a certificate, and HTTPS anywhere else. Default:
	_:8443_, which is every address.

*--config* _file_
	The show. Default: _/etc/vitrine/vitrine.ini_.

*--media* _folder_
	The only folder that the page, and a show saved from it, can reach. Default:
	_/srv/vitrine_.

*--socket* _path_
	The daemon's control socket, as for *vitrine*(1).

*--state-dir* _folder_
	Where the hash, the certificate, earlier versions and thumbnails are kept. It cannot
	lie in the media folder. Default: _/var/lib/vitrine-web_.

*--certificate* _file_, *--key* _file_
	A certificate chain and its key, in PEM form; one file may hold both. They are read at
	the start. Default: a self-signed certificate, made at the first start.

*--host* _name_
	A further name to answer to; it may be given 8 times. Without it the page answers to
	IP addresses, to _localhost_, and to the machine's name, alone or ending in _.local_,
	_.lan_, _.home_, _.home.arpa_, _.internal_ or _.localdomain_.

*--eager-previews*
	Draws previews at normal priority, on a machine where other work would leave them no
	time. The show may then stutter.

# REQUESTS

Scripts use HTTP Basic authentication, with any user name. A refusal is a JSON object
with an _error_. After five wrong passwords an address gets status 429 for a time that
doubles up to a minute.

*GET /api/status*
	The daemon's status, as in *vitrine*(1); 503 if it is not running.

*POST /api/command*
	One object of the control socket's protocol. 422 means that the daemon refused it.

*GET /api/screenshot*[?display=_name_]
	What the screen shows, upright, as a JPEG file.

*GET /api/media/*_path_
	A file below the media folder, with an _ETag_. A folder gives _free_bytes_ and
	_entries_, each with a _name_, _kind_, _size_, the time when it was _modified_, and
	a _remedy_ if it cannot play. Links and names that start with a dot are out of reach.

*PUT /api/media/*_path_
	Stores a file, and makes the folders above it; a path that ends with a slash makes
	only folders. _If-Match_ and _If-None-Match_ are obeyed, with 412. 507 means that
	there is no room: 128 MiB of the disk always stay free.

*DELETE /api/media/*_path_
	Deletes a file or a folder, and gives an _undo_. It can be brought back for an hour,
	unless an upload needs the room.

*POST /api/undelete*
	Brings back that _undo_, _to_ a path.

*POST /api/rename*
	Moves a file or folder _from_ one path _to_ another that is free.

*GET /api/thumbnail/*_path_, *GET /api/effect/*_name_
	A small JPEG file of a picture, video or model, or of an effect.

*GET /api/show*
	The show's text, with an _ETag_.

*PUT /api/show*
	Checks a text, saves it and has the daemon reload it. A text with mistakes is refused
	with 422 and _problems_, each with a _line_, _severity_ and _message_. A missing file
	is only a warning. With _If-Match_, a show that has changed since gives 412. The
	reply's _reload_error_ says why the daemon is not playing it yet.

*POST /api/check*
	The same check, without saving: _ok_, _problems_, and the _sections_ that were read.

*POST /api/preview*
	Draws a text as a JPEG file. The query may have _date_, _time_, _slide_, _display_ and
	_size_, as for *vitrine render*, and _side_, which limits the picture's
	longer side, by default to 1280.

*GET /api/versions*, *GET /api/versions/*_id_
	The last 50 texts that were replaced, each with its _id_; and one of them.

*GET /api/keys*, *GET /api/site*
	What *vitrine list --json* prints; and the machine's name and folders.

*POST /api/login*, *DELETE /api/login*
	Exchanges the _password_ for a cookie, which lasts for 30 days or until the service
	restarts; and ends that login.

# FILES

_/boot/firmware/vitrine-password.txt_, _/boot/vitrine-password.txt_
	When the service starts, the one line of this file becomes the password, and the file
	is erased. It may be UTF-8 or UTF-16. A file that is refused stays, and the journal
	says why.

_/etc/vitrine/.vitrine.ini.root_
	Marks the show as saved from the page, so that the daemon reads none of its media
	outside the media folder, even through a link. It lapses when the show is changed in
	any other way.

_/srv/vitrine/.trash_
	What was deleted in the last hour.

# SEE ALSO

*vitrine*(1), *vitrine.ini*(5)
