# THE DISPLAY

These keys belong in *[display]*, and take effect at a reload.

One machine can drive up to 16 screens, on one graphics card or several. Give each a
section *[display* _name_*]* with its own keys. A reload may add, rename and remove
such sections while the other screens play on.

Screens that play the same playlist stay in step as long as they start together and
nothing interrupts one of them. With *sync = clock* they are always in step, to the
frame.

*connector* = _name_
	The socket that the screen is plugged into, as *vitrine displays* names it, such as
	_HDMI-A-1_, _DSI-1_ or _fb1_. Default: the first that has a screen and that no other
	section uses. The section keeps it until that screen is unplugged.

*mode* = auto | _width_x_height_[@_rate_]
	The screen's size in pixels and, if you like, how many times a second it refreshes,
	as in _1280x720_ or _1920x1080@50_. If the screen does not offer that mode, Vitrine
	uses the default, and *vitrine status* says so. A framebuffer such as _fb1_ always
	keeps the size that it has.

	Default: _auto_, which is the screen's own size up to 1920x1200. A larger screen gets
	1920x1080 at 60 Hz.

*rotate* = 0 | 90 | 180 | 270
	How many degrees the show is turned clockwise. Default: _0_, unless a built-in screen
	reports that it is mounted another way.

*touch-rotate* = 0 | 90 | 180 | 270
	How many degrees touches are turned, for a touch sensor that is mounted at another
	angle than its screen. Default: touches turn with the show.

*margin* = _length_
	A black border on every side, such as _24px_ or _3%_, for a TV that cuts off the
	edges. Default: _0_.

*quality* = auto | full | _percentage_
	The size at which effects and 3D scenes are drawn, from _10%_ to _100%_, before they
	are enlarged to fill their area. Smaller is faster, but less sharp. See *Keeping
	motion steady* below. Default: _auto_.

*rgb-range* = auto | full | limited
	The range of levels that is sent over HDMI. Try _full_ if black looks grey, and
	_limited_ if dark details vanish. Default: _auto_.

*on* = _rule_
	The opening hours. At other times the screen is off, and nothing is drawn. Repeat
	the key for alternatives. Default: always.

*sleep-after* = _time_
	Switches the screen off this long after the last touch or key press. The screen stays
	on while a key is held down, which is what a presence sensor does. Default: _0_,
	which means never.

	The next touch or key press wakes the screen and does nothing else, except that a
	slide's own *key* also plays that slide. Outside the opening hours, only a command
	wakes the screen.

*brightness* = _percentage_
	The usual brightness. A change fades in over three seconds. Vitrine dims with the
	backlight of a built-in screen, or else with the display hardware's gamma table, or
	else by darkening each pixel itself. Default: _100%_.

*dim* = _percentage_ _rule_
	Another brightness, and when to use it, as in _30% 20:00-07:00_. The key may repeat,
	and the first line whose rule applies decides.

*cec* = yes | no
	Whether to control the TV through the HDMI cable. The TV is put on standby while the
	screen is off. Otherwise it is switched on and set to this input. Its remote control
	also works as a keyboard. Default: _no_.

*playlists* = _names_
	The only playlists that this screen may play. Default: all of them.

## Keeping motion steady

A screen refreshes at a fixed rate, usually 60 times a second, and motion looks jerky
if frames come late. With *quality = auto*, Vitrine therefore takes the first of these
steps at which the machine keeps up:

. It draws effects and 3D scenes at 75% or 50% of their size. On a 4K screen it may go
  down to 25%, but never below 500 lines.
. It draws a frame only for every second refresh, and makes that as large as time
  allows. This may be as small as 25%, but never below 240 lines.
. It does the same for every third refresh, and so on, up to every sixth.

Text, pictures and video are always drawn at full size. So is anything that stands
still or is paused, any layer that covers less than a sixteenth of the canvas, and any
slide with *resolution*, *soften*, *deinterlace*, *compare* or 256 colours. The display
hardware does the enlarging if it can, and otherwise the processor does. In that case
75% is not used, because it would save no time.

Vitrine chooses separately for each slide and each transition, after three late frames.
It remembers the choice until *mode* or *quality* changes, and *vitrine status* shows it.
When there has been time to spare for two seconds, as when a hot processor has cooled,
it tries a better step. Each time that such a try fails, it waits longer before the next.

With _full_ or a percentage, the size is fixed, even for what stands still. A slide that
is too slow at that size plays at a lower, steady rate. *vitrine render* obeys a
percentage, and treats _auto_ as _full_.

# THE SYSTEM

These keys belong in *[system]*.

*timezone* = _name_
	The time zone of rules and clocks, such as _Europe/Paris_. Default: the machine's.

*locale* = _name_
	The language of dates in text, and the preferred language of subtitles, such as
	_fr_FR_. Default: the machine's.

*audio* = auto | hdmi | headphones | _device_
	Where sound goes. A _device_ is a name that *aplay -L* lists. With _auto_, sound goes
	to the TV that shows the video. It goes to ALSA's _default_ device instead if that TV
	takes no sound, or if _/etc/asound.conf_ or _~/.asoundrc_ exists. Default: _auto_.

*clock* = auto | trust
	Whether the machine's time can be trusted. With _auto_, it is trusted once it has come
	from a time server or a valid real-time clock, or has been set since the machine
	started. With _trust_, it always is. Default: _auto_.

	Until the time is trusted, the screen stays on, clocks are hidden, and no rule
	applies. If that would leave nothing to play, the rules go by the time that the
	machine has, right or wrong.

*input* = yes | buttons | keys | no
	What visitors may do. A touch or a key press can wake a sleeping screen in every
	case. Default: _yes_.

	_yes_: everything that *vitrine*(1) lists under INPUT.++
_buttons_: work touch menus, turn 3D scenes, and press a slide's *key*.++
_keys_: only press a slide's *key*.++
_no_: nothing.

*resume-after* = _time_
	How long the show waits for a visitor who may have left. This limits a visitor's
	pause, and also a slide with _duration = forever_ that a button has led to. _0_ means
	no limit. A pause by *vitrine pause* never ends by itself. Default: _60s_.

*standby* = _slide_
	The slide to show when nothing has been able to play for a minute. It shows at once
	if nothing has been on the screen yet. It plays at no other time, unless a playlist
	lists it. Default: a dark screen with a clock.

*usb* = yes | no
	Whether a USB stick plays in place of the show while it is plugged in. Anyone who can
	reach a USB port can then take over the screen. Default: _no_.

*log-slides* = yes | no
	Whether to log each slide that starts while the screen is on, as proof of play.
	Default: _no_.
