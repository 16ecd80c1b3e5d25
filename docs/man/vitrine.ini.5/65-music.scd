# MUSIC

Music needs the package *vitrine-video*. It plays on the device that *audio* in
*[system]* chooses.

```
[music day]
source = /srv/vitrine/music
order = shuffle
volume = 40%
when = 09:00-18:00
```

Vitrine plays the first *[music* _name_*]* section whose *when* applies, or else the
first that has no *when*. When another section's turn comes, the music fades out over a
second. There is no music while every screen is off, or while an alert shows.

*source* = _file_ | _folder_ | _glob_
	The tracks to play, over and over. The formats are MP3, M4A, FLAC, Ogg, Opus, WAV,
	AIFF and WMA. There is no gap between tracks, except for about 20 ms with WMA and
	raw AAC. A folder includes its subfolders, and is watched. A file that cannot play is
	skipped, and *vitrine status* lists it.

*order* = listed | shuffle
	_listed_ goes by name, with _2.mp3_ before _10.mp3_. Default: _listed_.

*volume* = _percentage_
	How loud the music is. _50%_ halves its amplitude. Default: _100%_.

*duck* = _percentage_
	The share of that volume to which the music fades while a video has sound. Default:
	_15%_.

*when* = _rule_
	When this section plays. Default: always.

Vitrine mixes the music with a video's sound by itself, so both play even on a device
that takes only one stream, such as a Raspberry Pi's HDMI. While music is playing, a
video's sound starts about an eighth of a second late. It catches up in its first silence,
or else within 12 seconds, by playing 1% faster.
