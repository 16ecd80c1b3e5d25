# LIMITS OF THE SHOW FILE

[[ *What*
:[ *Limit*
|  The file
:  4 MiB, and 10,000 sections
|  A line, or all the lines of a *text*
:  65,536 bytes
|  A name
:  200 bytes, without commas
|  Layers on a slide
:  32
|  Zones, textures and objects inside one another
:  32 deep
|  Scenes, layers and transitions on the screen at once
:  256; beyond that, the topmost are left out
|  The canvas
:  16,384 pixels each way

# FILES

_/etc/vitrine/vitrine.ini_
	The show file that the service plays.

_/srv/vitrine_
	The media folder. Members of the group _vitrine_ may write to it.

_/usr/share/vitrine/examples_
	Shows to start from.

# SEE ALSO

*vitrine*(1), and the guides in _/usr/share/doc/vitrine_.
