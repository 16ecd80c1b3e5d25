# WEB ADDRESSES

Web addresses need the package *vitrine-fetch*. *vitrine-fetch*(8) describes how they
are fetched, and gives the limits.

You may give an _https://_ or _http://_ address in place of a file in *image*, *video*,
*text-file*, *model*, *table*, *texture* and the *source* of data. _webcal://_ counts as
_https://_. An address always names one file, never a folder or a glob. A model must be
complete in one file, as a _.glb_ is, and its address must end in its extension.

Vitrine fetches a copy when the show starts, and again at each *refresh*. The last copy
that loaded stays in use if the server fails, or sends a login page or a malformed
file. It also survives a restart.

These keys belong in the same section as the address:

*refresh* = _time_
	How often to ask for a new copy; at least _1s_. If the server can tell that nothing
	has changed, the file is not sent again. Default: _5min_.

*max-age* = _time_
	Hides the copy, as if the file were missing, when the server has not confirmed it for
	this long. If this is no longer than *refresh*, the address is fetched twice within
	this time instead. Default: no limit.

	After the machine restarts, the age of a saved copy is unknown until the time is
	trusted. Meanwhile the copy is hidden, unless *max-age* is a day or more.

*header-file* = _file_
	A file of HTTP headers to send, one on each line, such as
	_Authorization: Bearer 4f9c_. Lines that start with # are comments. The file is read
	again for each request. Keep it in _/etc/vitrine/fetch_, which only root and the
	fetching service can read.

*contact* = _text_
	Your email address or web site, which is sent in the User-Agent header. Give one with
	*weather*, because MET Norway may block a client whose owner it cannot reach.

These keys do not apply to a picture whose address comes from data, such as a picture
in a news feed. That is fetched when its slide comes up, and again after 15 minutes.

An address may contain a secret, so messages and the status never quote one in full.
They give its host, a fingerprint and its extension, as in
_https://example.org/…/3fa9c1d27b40.jpg_.

A show on a USB stick cannot name addresses, and addresses in its data are not fetched.
