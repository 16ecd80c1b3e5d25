# ADDRESSES

Addresses need the package *vitrine-fetch*; see *vitrine-fetch*(8).

*image*, *video*, *text-file*, *model*, *table*, a texture and the *source* of data may be
an _https://_ or _http://_ address in place of a file; _webcal://_ counts as
https. An address is one file, never a folder or a glob. A model must be
complete in itself, as a _.glb_ is, and its address must end in its extension.

A copy is fetched when the show starts and at each *refresh*, and is followed
like any file. The last copy that loaded stays through errors, login portals,
malformed replies and restarts. These keys stand in the same section:

*refresh* = _time_
	How often to ask for a new copy; at least _1s_. A server that can tell that
	nothing has changed sends nothing. Default: _5min_.

*max-age* = _time_
	Hides the copy once the server has not confirmed it for this long, as if the
	file were missing. If this is no longer than *refresh*, the address is
	fetched twice in that time. After a reboot, and until the clock is trusted,
	a saved copy is hidden unless this is a day or more. Default: none.

*header-file* = _file_
	HTTP headers to send, one _Name: value_ on each line, such as
	_Authorization: Bearer 4f9c_. Lines that start with # are comments. It is read
	for each request, and sent only to the host and port of the address. Only
	root and the fetching service can read what lies in _/etc/vitrine/fetch_.

*contact* = _text_
	An email address or a web site of yours, which is added to the User-Agent
	header. MET Norway asks for one with *weather*, and may block a client that it
	cannot reach.

A picture that data links to is asked for again after 15 minutes, and gets none
of these keys.

An address may hold secrets, so messages and the status never quote it. They give
its host, a digest and its extension: _https://example.org/…/3fa9c1d27b40.jpg_.

A show on a USB stick cannot name addresses, and those in its data are not
fetched.

