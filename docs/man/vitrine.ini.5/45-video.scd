# VIDEO

Video needs the package *vitrine-video*. Without it a video is skipped, with a
message that names the package.

*video* = _file_
	Plays a video. The slide lasts as long as the video's picture, unless it has
	a *duration* of its own, which cuts the video short or loops it. The
	*duration* of *[defaults]* does not apply. A video that is the only slide, or
	a layer, loops.

	With *transition = cut*, one video follows another without a frame lost or
	repeated. Under any other transition, a video that has ended rests on its
	last frame.

	The containers are MP4, MOV, 3GP, MKV, WebM, AVI, WMV, FLV, Ogg, MXF, DV,
	RealMedia, and MPEG program and transport streams, and a camera's raw H.264 or
	HEVC plays too. The codecs are those of the system's FFmpeg, among them H.264, HEVC,
	VP9, AV1, MPEG-2 and MJPEG. Rotation, the shape of pixels, a variable frame
	rate and the colour matrix and range are taken from the file. A file that
	names no matrix has BT.709 if it is at least 1280 pixels wide or more than
	576 high, and BT.601 otherwise. HDR (PQ and HLG) is tone-mapped.

	Transparency, as in WebM or ProRes 4444, lets what lies behind show through.
	A video that is flagged as interlaced is de-interlaced where it moves.

*fit*, *fill*
	As for pictures. The blurred copy moves with the video. A transparent video
	has none.

*volume* = _number_
	From 0 to 100, in proportion to the amplitude. Above 0, the video's sound
	plays on the device that *audio* in *[system]* chooses. If that is missing or busy, a warning is
	logged and the video plays silently. Default: _0_.

*deinterlace* overrides a video's flag either way, and applies to its own rows,
before it is scaled.

In an *image* folder or glob, files with the usual extensions of those containers,
such as _.mp4_, _.m2ts_, _.vob_ or _.h264_, are videos. Each plays from start to end, since the *duration* there is that of a
picture. *volume* applies to them, and *motion* does not. Such a file may also
be a *texture*.

## Subtitles

Subtitles show at the bottom of the picture. They come from a SubRip, WebVTT or
ASS file beside the video, such as _film.srt_, _film.vtt_ or _film.fr.srt_ beside
_film.mp4_, or from the video itself. Tags for style and position are dropped. A
bad file gets a warning, as do subtitles that are pictures, and the video plays
without them.

*subtitles* = auto | no | _language_
	With _auto_, a file that names no language comes first, then subtitles in the
	language of *locale*, then any others. A language, such as _fr_, _deu_ or
	_English_, asks for that one, or else for subtitles that name none.
	Default: _auto_.

*encoding*
	As for a text file. A subtitle file that starts with a byte order mark needs none.

## Decoding and memory

Media share one budget, which is half of the machine's memory, or of what its
control group allows. It covers all decoding and all that has been loaded. A
video may take two thirds of it, and one that needs more is refused with a
message that gives both figures. The next video starts its decoder ahead of time
if there is room, and otherwise when the one before it has ended.

A video that loops and lasts at most a minute is decoded only once, if its frames
fit in a further eighth of the memory, at most 512 MiB, which all loops share. A
frame of 1920x1080 takes 3 MiB. A slow machine shows the first round of such a
loop late rather than drop frames. A video that a plane shows is not kept.

A Raspberry Pi's hardware decodes at most two videos at once. If it refuses a
video, fails, or gives no frame for 2 seconds, software takes over at the same
frame, and the cause is logged. Hardware is tried again each time that the slide
returns. A loop tries again after a minute, and then ever more seldom, but at
least hourly.

## Bad videos

A file that is cut short is skipped. One that is damaged in places plays as well
as it can, with a warning. If decoding crashes, or gives no answer for 5
seconds, it starts again at the present time; if that happens twice within a
minute, the slide ends and the file is skipped for a minute. Where decoding
cannot keep up, frames are dropped, and the slide and its sound keep time.

Only the named file is read. Addresses, playlists and references to other files
are not followed.

[[ *What*
:[ *Limit*
|  A frame
:  8192 pixels a side
|  A video
:  24 hours
|  A subtitle file
:  1 MiB, and 2047 bytes on screen at once
