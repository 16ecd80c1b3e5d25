vitrine-fetch(8)

# NAME

vitrine-fetch - fetch the web addresses that a Vitrine show names

# DESCRIPTION

The daemon of *vitrine*(1) is not allowed to use the network. It hands each request to
*vitrine-fetch*, which passes the reply back without reading or keeping it.
*vitrine-fetch* has no options and no settings. To use web addresses in a show, see
*vitrine.ini*(5).

Under systemd, _vitrine-fetch.service_ starts with the daemon, as a user of its own
that cannot write any file. When you run *vitrine run*, *preview*, *render*, *check* or *data*
by hand, the command starts its own *vitrine-fetch* for as long as it runs. The last three
fetch each address only once.

*vitrine status* lists each address with the age of its copy and its last error.

# REQUESTS

Certificates are verified against the system's authorities; to add one, see
*update-ca-certificates*(8). Proxies are not supported, and cookies are not kept. If the
server has sent an _ETag_ or a date, the next request asks for the file only if it has
changed.

After a failure, Vitrine tries again in 2 seconds, and then waits twice as long each time.
The longest wait is four times *refresh*, but at least 30 seconds and at most 10 minutes.
While the host cannot be reached at all, it is at most one minute. A server's _Retry-After_
is obeyed, up to six hours.

A web page in place of a file counts as a failure, because that is what a network
sends when it wants you to log in.

MET Norway (_api.met.no_) is asked at most every 10 minutes, whatever *refresh* says, and
never sooner than its _Expires_ header allows. A random delay of up to two minutes is
added. This holds across restarts, and also for commands that run only once.

# WHERE A REQUEST MAY LEAD

The show file may name any host. But a server on the internet must not be able to send the
sign to a private one. A redirect, or an address inside fetched data, may therefore lead
only to a host of the same kind, or of a kind that comes later in this list:

. Loopback and link-local addresses.
. Private networks.
. This machine's own public addresses, and its IPv6 subnets.
. The rest of the internet.

This goes by the IP address that is connected to, not by the host's name. Only http and
https are fetched, and a redirect from https to http is refused. A
fetched model or video cannot use any other file.

A *header-file*, and a password in the address, are sent only to the host and port that the
show file names. The one exception is that the headers also follow that host's own
redirect from port 80 to https.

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
:  It is given up after 20 seconds at under 100 bytes a second
|  Redirects
:  5
|  Addresses in a show
:  200, of up to 4095 bytes
|  Saved copies
:  2 GiB and 1000 files; beyond that, the oldest that are not in use are deleted
|  Writing to disk
:  1 GiB a day, and never the disk's last 64 MiB

# SAVED COPIES

To spare the SD card, the daemon keeps new copies in memory and seldom writes them. A copy
goes straight to disk only if it is larger than 32 MiB, or if the copies in memory would
take more than an eighth of the machine's memory.

The daemon saves an address's first good copy at once. After that it saves a changed copy
once an hour, and when it stops. If the next fetch finds no further change, it saves the
copy sooner, up to three times in a row. So a feed that changes all the time is written 24
times a day, and a power cut sets it back by an hour at most.

Of the pictures that data links to, the first 50 are saved at once. After that, one is
saved every 10 minutes.

# ENVIRONMENT

*VITRINE_FETCH_SOCKET*
	The socket of a running *vitrine-fetch*, which *vitrine* then uses instead of starting
	one. _vitrine.service_ sets it.

*SSL_CERT_FILE*
	A file of further certificate authorities.

# FILES

_/var/lib/vitrine/cache_
	The daemon's saved copies, in its state folder. They may be deleted.

_~/.cache/vitrine_
	The forecasts that other commands have fetched. *XDG_CACHE_HOME* moves it.

_/etc/vitrine/fetch_
	The folder for header files, which the daemon and its loaders cannot read. A header file
	may also lie anywhere else that the group _vitrine_ can read, except in a home folder.

# SEE ALSO

*vitrine*(1), *vitrine.ini*(5)
