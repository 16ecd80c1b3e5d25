vitrine-web(8)

# NAME

vitrine-web - run a sign from a browser

# SYNOPSIS

*vitrine-web* [_option_...]

*vitrine-web* *--set-password* [*--state-dir* _folder_]

# DESCRIPTION

*vitrine-web* serves a web page on which you can see and control the screen, and edit the
media folder and the show file. It works on the show file itself, and keeps no other
settings for the show. It normally runs as *vitrine-web.service*, on port 8443.

It serves nothing until a password is set. While the default show plays, the screen says how
to set the password. Once there is one, it shows the page's address and a QR code.

# OPTIONS

To give the service options, run *systemctl edit vitrine-web* and add a line such as
_Environment="OPTIONS=--host sign.example.org"_ under _[Service]_.

*--set-password*
	Reads a password from standard input, stores its hash and exits. It takes effect at
	once, and ends every login. The password needs at least 8 characters. Spaces at
	either end of it are ignored.

*--listen* _address_:_port_
	Where to listen, such as _127.0.0.1:8080_ or _[::1]:8080_. The service uses HTTPS,
	except on a loopback address without *--certificate*. Default:
	_:8443_, which is every address.

*--config* _file_
	The show file. Default: _/etc/vitrine/vitrine.ini_.

*--media* _folder_
	The only folder that the page, and a show saved from it, can reach. For the
	service, also add it to _ReadWritePaths=_ with *systemctl edit*. Default: _/srv/vitrine_.

*--socket* _path_
	The daemon's control socket, as for *vitrine*(1).

*--state-dir* _folder_
	Where the password's hash, the certificate, earlier versions of the show file and
	thumbnails are kept. It cannot
	lie in the media folder. Default: _/var/lib/vitrine-web_.

*--certificate* _file_, *--key* _file_
	A certificate chain and its key, in PEM form; one file may hold both. They are read at
	the start. Default: a self-signed certificate, made at the first start.

*--host* _name_
	A further host name to answer to. You may give up to 8. Without it the page answers to
	IP addresses, to _localhost_, and to the machine's name, alone or ending in _.local_,
	_.lan_, _.home_, _.home.arpa_, _.internal_ or _.localdomain_.

*--eager-previews*
	Draws previews at normal priority, on a machine where other work would leave them no
	time. The show may then stutter.

# REQUESTS

Scripts use HTTP Basic authentication, with any user name. A request that is refused gets a
JSON object with an _error_. After five wrong passwords, an IP address gets status 429 for a
time, which doubles with each further one, up to a minute.

*GET /api/status*
	Gives the daemon's status, as in *vitrine*(1), or 503 if the daemon is not running.

*POST /api/command*
	Sends the daemon one JSON object, as under THE CONTROL SOCKET in *vitrine*(1). Status 422
	means that the daemon refused it.

*GET /api/screenshot*[?display=_name_]
	Gives what the screen shows, the right way up, as a JPEG file.

*GET /api/media/*_path_
	Gives a file in the media folder, with an _ETag_. For a folder, it gives _free_bytes_ and
	_entries_. Each entry has a _name_, _kind_, _size_, the time when it was _modified_, and
	a _remedy_ if it cannot play. Links and names that start with a dot are out of reach.

*PUT /api/media/*_path_
	Stores a file, and makes any folders that it needs. A path that ends with a slash makes
	only the folders. Status 412 means that an _If-Match_ or _If-None-Match_ failed. Status 507
	means that there is no room, since 128 MiB of the disk are always kept free.

*DELETE /api/media/*_path_
	Deletes a file or a folder, and gives a token named _undo_. What was deleted can be brought
	back for an hour,
	unless an upload needs the room.

*POST /api/undelete*
	Brings back what was deleted. Send that token as _undo_, and the path to restore it at as _to_.

*POST /api/rename*
	Moves a file or a folder from the path _from_ to the path _to_, which must not exist yet.

*GET /api/thumbnail/*_path_, *GET /api/effect/*_name_
	Gives a small JPEG file of a picture, video or model, or of an effect.

*GET /api/show*
	Gives the text of the show file, with an _ETag_.

*PUT /api/show*
	Checks a text, saves it as the show file, and has the daemon reload it. A text with mistakes is refused
	with 422 and _problems_, each with a _line_, _severity_ and _message_. A missing file
	is only a warning. With _If-Match_, a show that has changed since gives 412. If the file
	was saved but the daemon is not playing it, the reply's _reload_error_ says why.

*POST /api/check*
	Checks a text without saving it. It gives _ok_, _problems_, and the _sections_ that were read.

*POST /api/preview*
	Draws the text of a show file, and gives a JPEG file. The query may have _date_, _time_,
	_slide_, _display_ and _size_, as for *vitrine render*. It may also have _side_, which limits
	the picture's longer side, by default to 1280 pixels.

*GET /api/versions*, *GET /api/versions/*_id_
	The first lists the last 50 versions of the show file, each with its _id_. The second gives
	one of them.

*GET /api/keys*, *GET /api/site*
	The first gives what *vitrine list --json* prints. The second gives the machine's name and
	folders.

*POST /api/login*, *DELETE /api/login*
	The first exchanges the _password_ for a cookie, which lasts for 30 days or until the
	service restarts. The second ends that login.

# FILES

_/boot/firmware/vitrine-password.txt_, _/boot/vitrine-password.txt_
	When the service starts, the one line of this file becomes the password, and the file
	is erased. It may be UTF-8 or UTF-16. A file that is refused stays, and the journal
	says why.

_/etc/vitrine/.vitrine.ini.root_
	Marks the show file as one that was saved from the page. The daemon then reads no media
	outside the media folder, even through a link. The mark stops counting when the show file
	is changed in any other way.

_/srv/vitrine/.trash_
	What was deleted in the last hour.

# SEE ALSO

*vitrine*(1), *vitrine.ini*(5)
