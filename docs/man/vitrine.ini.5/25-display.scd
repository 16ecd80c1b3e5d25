# THE DISPLAY

These keys stand in *[display]*. A reload applies all of them.

A machine drives up to 16 displays, on one card or several: give each a section
*[display* _name_*]*. Each has its own values of all these keys, and a reload may
add, rename and remove them while the others play on. Displays that choose the
same playlist mirror each other for as long as they start and run together; with
*sync = clock* they always do, to the frame.

*connector*
	The output to use, as *vitrine displays* names it: _HDMI-A-1_, _DSI-1_, _fb1_.
	Default: the first that has a display connected and that no other section has;
	it is kept until it is unplugged.

*mode*
	A size, and optionally a rate: _1280x720_, _1920x1080@50_. If the display does
	not offer it, the default is used and *vitrine status* says so. Default: _auto_,
	the display's own size up to 1920x1200, and 1920x1080 at 60 Hz for larger ones.
	A framebuffer keeps the size that it has.

*rotate*
	How far the picture is turned clockwise: _0_, _90_, _180_ or _270_. Default: the
	way a built-in panel says that it is mounted, else _0_.

*touch-rotate*
	The same for a touch screen whose axes do not match its panel's. Default: touch
	turns with the picture.

*margin*
	A black border on every side, for a TV that crops the picture: _24px_, _3%_.
	Default: _0_.

*quality*
	How large effects and 3D scenes are drawn before they are enlarged to their
	place: _auto_, _full_, or a percentage from _10%_ to _100%_. See *Even motion*.
	Default: _auto_.

*rgb-range*
	The levels sent over HDMI: _auto_, _full_ or _limited_. Try _full_ if black looks
	grey, and _limited_ if dark details vanish. Default: _auto_.

*on*
	A rule for when the screen is on; repeat the key for alternatives. At other times
	the output is off and nothing is drawn. Default: always.

*sleep-after*
	The screen goes off this long after the last touch or key, and stays on while a key
	is down, as a presence sensor's is. The next touch or key wakes it and does nothing
	else, unless it is a slide's own *key*. Nothing wakes it outside its *on* hours but
	a command. Default: _0_, for never.

*brightness*
	The usual level, from _0%_ to _100%_. A change fades over three seconds. A built-in
	panel's backlight does the dimming, or else the display hardware's gamma table;
	without either, each pixel is dimmed as it is stored. Default: _100%_.

*dim*
	Another level, and the rule for when it applies: _30% 20:00-07:00_. The key may
	repeat, and the first line whose rule holds decides.

*cec*
	Whether to control the TV over HDMI: standby in the off hours, and otherwise on
	and showing this input. It also makes the TV's remote work. Default: _no_.

*playlists*
	The only playlists that this display may choose from. Default: all.

## Even motion

When frames come too late for the refresh, _auto_ takes the first of these that the
machine can keep up:

. Effects and 3D at 75% or 50% of their size; on a 4K screen down to 25%, but never
  below 500 lines.
. A frame every second refresh, as large as time allows: down to 25%, but never below
  240 lines.
. The same every third refresh, and so on up to the sixth.

Text, pictures and video keep their full sharpness. So do slides with _resolution_,
_soften_, _deinterlace_, _compare_ or 256 colours, layers that cover less than a
sixteenth of the canvas, and whatever stands still or is paused. The display hardware
does the enlarging if its driver agrees, and the processor otherwise.

The choice is made for each slide and each transition, after three late frames, and
is remembered until the mode or *quality* changes. A better one is taken once it has
seemed to fit with room to spare for two seconds, as when a hot processor has cooled,
and after longer each time that it has had to be given up again. *vitrine status*
shows the choice.

_full_ and a percentage fix the size, still or moving; the rate is kept even all the
same. *vitrine render* obeys a percentage, and draws _auto_ at full size.

# THE SYSTEM

These keys stand in *[system]*.

*timezone*
	The zone of rules and clocks, such as _Europe/Paris_. Default: the system's.

*locale*
	The language of dates in text and of subtitles, such as _fr_FR_. Default: the system's.

*audio*
	Where sound goes: _hdmi_, _headphones_, or a device that *aplay -L* lists. With
	_auto_ it goes to the TV that shows the picture. ALSA's _default_ device serves
	instead if that takes no sound, or if _/etc/asound.conf_ or _~/.asoundrc_ exists.
	Default: _auto_.

*clock*
	With _auto_, the time is trusted once it comes from NTP or a valid real-time
	clock, or has been set since the machine started. Until then the screen stays on,
	clocks hide, and rules count as not holding; if that leaves nothing to show, the
	saved time decides. _trust_ believes the time as it is. Default: _auto_.

*input*
	What visitors may do: _yes_ for all that *vitrine*(1) lists under INPUT, _keys_
	for only the keys that slides name, _buttons_ for those and for menus and dragging,
	_no_ for nothing but waking the screen. Default: _yes_.

*resume-after*
	How long a pause by a visitor lasts, and how long an endless slide that a button has
	brought waits for the next touch; _0_ for no limit. A pause by *vitrine pause*
	never ends by itself. Default: _60s_.

*standby*
	The name of a slide that shows once nothing has been able to play for a minute, or
	at once if there is no picture to keep. It plays at no other time, unless a
	playlist lists it. Default: a dark screen with a clock.

*usb*
	Whether a USB stick plays while it is inserted. Anyone who can reach a port can
	then take over the screen. Default: _no_.

*log-slides*
	Whether each slide that starts on a lit screen is logged, as proof of play.
	Default: _no_.
