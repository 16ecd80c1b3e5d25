# VIDEO

Video needs the package *vitrine-video*. Without it, videos are skipped with a message
that names the package.

*video* = _file_
	Plays a video. The slide lasts until the video's last frame. If the slide has a
	*duration* of its own, the video is cut short or repeated to fill it. A video that
	is the only slide, or is in a layer, plays in a loop.

	With *transition = cut*, one video follows another without losing or repeating a
	frame. During any other transition, a video that has ended rests on its last frame.

	The file may be MP4, MOV, 3GP, MKV, WebM, AVI, WMV, FLV, Ogg, MXF, DV, RealMedia, an
	MPEG program or transport stream, or a camera's raw H.264 or HEVC. The codecs are
	those of the system's FFmpeg, which include H.264, HEVC, VP9, AV1, MPEG-2 and MJPEG.

	Vitrine obeys the file's rotation, pixel shape, variable frame rate, and colour matrix
	and range. If the file names no matrix, it uses BT.709 for a video that is at least
	1280 pixels wide or more than 576 high, and BT.601 otherwise. HDR video (PQ and HLG)
	is converted for an ordinary screen. Where a video is transparent, as WebM and ProRes
	4444 can be, whatever lies behind it shows through.

*fit*, *fill*
	These work as they do for pictures. The blurred copy moves with the video. A
	transparent video never has one.

*volume* = _number_
	How loud the video is, from 0 to 100. _50_ halves its amplitude. The sound plays on
	the device that *audio* in *[system]* chooses. If that device is missing or busy, the
	video plays silently and a warning is logged. Default: _0_, which is silent.

A video that is marked as interlaced is de-interlaced in the parts that move. If the
mark is wrong, set *deinterlace* to _yes_ or _no_.

Videos may also lie in the folder or glob of an *image*. They are known by their
extensions, such as _.mp4_, _.m2ts_, _.vob_ or _.h264_. Each plays from start to end,
because the slide's *duration* applies only to its pictures. *volume* applies to them,
and *motion* does not. A video can also be a *texture*.

## Subtitles

Subtitles show at the bottom of the video. They come from the video itself, or from a
SubRip, WebVTT or ASS file beside it. For _film.mp4_, that could be _film.srt_,
_film.vtt_ or _film.fr.srt_. Tags for style and position are ignored. If the subtitles
are malformed, or are pictures rather than text, the video plays without them and a
warning is logged.

*subtitles* = auto | no | _language_
	Which subtitles to show. _auto_ prefers a file that names no language, then subtitles
	in the language of *locale*, and then any others. A language, such as _fr_, _deu_ or
	_English_, chooses the subtitles in that language, or else those that name none.
	Default: _auto_.

*encoding* = _name_
	The encoding of a subtitle file, as for a text file.

## Decoding and memory

All media together may use half of the machine's memory, or half of what the service's
control group allows, up to 4 GiB. That covers all decoding and everything that has been
loaded. One video may take two thirds of it. A video that needs more is refused, with a
message that gives both figures. The next video's decoder starts in advance if there is
room, and otherwise when the video before it has ended.

A further eighth of the machine's memory, up to 512 MiB, is shared by loops. A video that
loops and lasts at most a minute is decoded only once if its frames fit there. A frame
of 1920x1080 takes 3 MiB. On a slow machine, the first pass through such a loop runs
slowly instead of dropping frames. A video that goes straight from the hardware decoder
to the screen is not kept in this way.

A Raspberry Pi's hardware decodes at most two videos at once. If it refuses a video,
fails, or gives no frame for 2 seconds, software takes over at the same frame, and the
cause is logged. The hardware is tried again each time that the slide returns. For a
loop, it is tried again after a minute, and then at growing intervals of up to an hour.

If decoding cannot keep up, frames are dropped, so that the slide and its sound stay on
time.

## Bad videos

A file that is cut short is skipped. One that is damaged in places plays as well as it
can, with a warning. If the decoder crashes, or does not answer for 5 seconds, it is
restarted at the point that the video should have reached. If that happens twice within
a minute, the slide ends, and the file is skipped for a minute.

Vitrine reads only the file that you name. It does not follow playlists, web addresses
or other references within a video.

[[ *What*
:[ *Limit*
|  A frame
:  8192 pixels a side
|  A video
:  24 hours
|  A subtitle file
:  1 MiB, and 2047 bytes on the screen at once
