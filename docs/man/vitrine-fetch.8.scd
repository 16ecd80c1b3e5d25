vitrine-fetch(8)

# NAME

vitrine-fetch - fetch the addresses that a Vitrine show names

# DESCRIPTION

The daemon has no network. It hands each request to *vitrine-fetch*, which
passes the reply back unread and keeps nothing. It has no options and no
configuration; *vitrine.ini*(5) describes addresses.

Under systemd, _vitrine-fetch.service_ starts with the daemon, as a user of its own
that can write no file. When they are run by hand, *vitrine run*, *preview*, *render*,
*check* and *data* start their own, which ends with them. *render*, *check* and *data*
fetch each address once.

*vitrine status* lists each address with the age of its copy and its last error.

# REQUESTS

Certificates are verified against the system's authorities; to add one, see
*update-ca-certificates*(8). No proxy is used, and no cookie is kept. Requests
carry _If-None-Match_ and _If-Modified-Since_ where the server has given the means.

After a failure, the next try comes in 2 seconds, and then after twice as long
each time. The pause stops growing at four times *refresh*, but no sooner than 30
seconds and no later than 10 minutes, or one minute while the host cannot be
reached at all. _Retry-After_ is obeyed, up to six hours.

A web page in place of a file counts as a failure, since that is what login
portals send.

MET Norway (_api.met.no_) is asked no sooner than its _Expires_ header allows, at
most every 10 minutes, and up to two minutes later at random. That holds across
restarts, and for commands that run once.

# WHERE A REQUEST MAY LEAD

The show may name any host. A redirect, or an address inside fetched data, may
only lead down this list, or stay in its row:

. Loopback and link-local addresses.
. Private networks.
. This machine's own public addresses, and its IPv6 subnets.
. The rest of the internet.

The rule goes by the number that is dialled, not by the host's name. Nothing but
http and https is fetched, and a redirect from https to http is refused. A
fetched model or video cannot use any other file.

A *header-file*, and a password in the address, go only to the host and port that
the show names. The headers also follow that host's redirect from port 80 to https.

# LIMITS

[[ *What*
:[ *Limit*
|  A file, after decompression
:  64 MiB and 2 minutes
|  A video
:  1 GiB and an hour
|  Connecting
:  10 seconds
|  A stalled transfer
:  under 100 bytes a second for 20 seconds
|  Redirects
:  5
|  Addresses in a show
:  200, of up to 4095 bytes
|  Saved copies
:  2 GiB and 1000 files; the oldest that are not in use make room
|  Writing to disk
:  1 GiB a day, and never the disk's last 64 MiB

# SAVED COPIES

New copies are held in memory, unless they exceed 32 MiB or together an eighth of
the machine's memory. The daemon saves an address's first good copy at once, then
a changed one every hour, and the latest when it stops. A change that is still
there at the next fetch is saved early, up to three times in a row. So a feed that
changes all the time is written 24 times a day, and a power cut sets it back by
an hour at most. Of the pictures that data links to, 50 are saved at once, and then
one every 10 minutes.

# ENVIRONMENT

*VITRINE_FETCH_SOCKET*
	For *vitrine*: the socket of a running *vitrine-fetch*, to use instead of
	starting one. _vitrine.service_ sets it.

*SSL_CERT_FILE*
	A file of further certificate authorities.

# FILES

_/var/lib/vitrine/cache_
	The daemon's saved copies, in its state folder. They may be deleted.

_~/.cache/vitrine_
	The forecasts that other commands have fetched. *XDG_CACHE_HOME* moves it.

_/etc/vitrine/fetch_
	For header files. The daemon and its loaders cannot read it. The service can
	also read what the group _vitrine_ can, except in home folders.

# SEE ALSO

*vitrine*(1), *vitrine.ini*(5)
