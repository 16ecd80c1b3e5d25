# MUSIC

Music needs the package *vitrine-video*, and goes to the device that *audio* names.

```
[music day]
source = /srv/vitrine/music
order = shuffle
volume = 40%
when = 09:00-18:00
```

The first *[music* _name_*]* whose *when* holds plays, or else the first without a rule.
A change fades the last out over a second. There is no music while every screen is off
or asleep, or while an alert shows.

*source* = _path_
	A file, a folder with its subfolders, or a glob: MP3, M4A, FLAC, Ogg, Opus, WAV, AIFF
	or WMA. The tracks follow each other round and round, without a gap unless they are
	WMA or raw AAC, which keep about 20 ms of silence. The folder is
	followed, and a file that cannot play is skipped and listed by *vitrine status*.

*order* = listed | shuffle
	_listed_ goes by name, with numbers by their value. Default: _listed_.

*volume* = _percentage_
	In proportion to the amplitude. Default: _100%_.

*duck* = _percentage_
	The share of that volume to which the music fades while a video has sound. Default:
	_15%_.

*when* = _rule_
	When it plays. Default: always.

Vitrine mixes the two itself, so a device that takes only one stream, such as a
Raspberry Pi's HDMI, plays both. The first eighth of a second of a video's sound is
then lost.

