vitrine(1)

# NAME

vitrine - play a show on a bare display

# SYNOPSIS

*vitrine* _command_ [_option_...] [_operand_...]

# DESCRIPTION

Vitrine turns a Linux machine into a sign. It takes a display through KMS or a
framebuffer, with no desktop, and plays the show that one file describes: see
*vitrine.ini*(5). It normally runs as *vitrine.service*.

*--help* after a command lists its options, and *vitrine --version* prints the
version. The exit status is 0 for success, 1 for failure and 2 for wrong usage.
Messages go to standard error.

# PLAYING

*run* [_config_]
	Runs the daemon in the foreground. _config_ defaults to
	_/etc/vitrine/vitrine.ini_. It starts without a display, and takes one when it is
	plugged in or another program lets go of it. SIGHUP reloads the file. SIGTERM and
	SIGINT restore the console and exit with 0.

	*--output* _auto_|_kms_|_fbdev_|_headless_
		Where to draw. _auto_, the default, prefers KMS, and otherwise takes a
		framebuffer that belongs to no KMS device. _headless_ draws each display into
		memory, at 60 Hz unless its *mode* has a rate, and uses neither input devices
		nor CEC.

	*--size* _width_x_height_
		The size of headless outputs. Default: each one's *mode*, or 1920x1080.

	*--threads* _n_
		How many threads draw. Default: one for each processor.

	*--socket* _path_
		The control socket. See FILES.

	*--state-dir* _folder_
		Where the last good configuration, messages and bookmarks are kept. See
		FILES.

	*--usb-dir* _folder_
		The folder on whose subfolders USB sticks are mounted. Default:
		_/run/vitrine-usb_.

A bad file never stops the show. On a reload the running show goes on. At the
start the last good file plays: the last whose own slides played, and that then ran
for a minute or until a clean exit. Without one, the built-in show plays. After
three crashes in a row,
each within a minute of starting, the last good file plays in place of the
configuration, and after five the built-in show, until the next reload.

# CONTROLLING THE DAEMON

These commands are open to root and to the group _vitrine_. Each takes
*--socket* _path_.

With several displays, all but *reload* take *--display* _name_. Without it,
*status* describes every display, *screenshot* saves the first, and the others
steer them all. A command that fails has no effect, then or later.

*status* [*--json*|*--prometheus*]
	Says what is playing, or why nothing is. See STATUS. *--prometheus* prints metrics
	for node_exporter's text-file collector, each with its description. If the daemon
	does not answer, the command fails and the only metric is _vitrine_up 0_.

*reload*
	Reads the configuration again, and fails with the cause if it is bad. The current
	slide keeps its place and its time if it still exists.

*next*
	Goes to the next slide.

*previous*
	Goes to the previous slide.

*pause*
	Holds the picture until *resume*.

*resume*
	Goes on after a pause.

*show* _slide_
	Plays that slide once; then the show resumes. In a pause it shows the slide and
	stays paused.

*tap* _x_ _y_
	Does as a finger would at that place, counted from the top left of the picture as a
	viewer sees it: _50% 80%_, or pixels.

*message* _text_ [*--for* _time_] [*--style* _notice_|_alert_]
	Wakes the screen and covers everything with plain text, for a time such as _30s_
	or _10min_, or until it is cleared. It outlasts reloads and restarts, and without
	*--display* it also covers displays that are added later.

	An _alert_ is for an emergency: white on red, with a warning sign and striped tape,
	at full brightness.

*message* *--clear*
	Takes the message down.

*screen* _on_|_off_|_auto_
	Keeps the screen on or off, whatever its *on* hours and *sleep-after* say, until
	_auto_. A message still wakes it.

*brightness* _level_|_auto_
	Fades to a level such as _30%_, and keeps that in place of *brightness* and *dim*
	until _auto_. This and *screen* outlast reloads and restarts.

*screenshot* _file.png_
	Saves what the panel shows, turned and dimmed. It is black in the off hours,
	and fails without a display.

# WORKING ON A SHOW

These commands need no daemon.

*check* _config_
	Validates the file and loads its media. Prints every problem as _file_:_line_:
	_cause_. It also warns of what is likely a mistake: a slide that no playlist
	lists, dates that have passed, a misspelt field, or a file in a folder that
	cannot play. Warnings leave the exit status at 0.

	*--json*
		Prints *ok* and *problems*, each with its *file*, *line*, *severity*
		(_error_ or _warning_) and *message*.

*render* _config_ *-o* _out_
	Draws what the panel would receive. It waits for media, and skips bad files as
	the daemon does. A file is replaced only once the new one is whole.

	*-o*, *--output* _out_
		A _.png_ file; or _-_ for raw frames on standard output, each pixel as the
		bytes blue, green, red and one unused.

		An _.mp4_ file gets H.264 video without sound, upright as a viewer sees it,
		and needs the package *vitrine-video*. Without *--frames* it runs until the
		playlist starts again, for at most an hour.

	*--size* _width_x_height_
		The panel's size. Default: 1920x1080.

	*--date* '_YYYY-MM-DD HH:MM_[_:SS_]'
		The local time at which the show starts. Default: now.

	*--time* _seconds_
		How long after that the first frame is. Default: 0.

	*--frames* _n_, *--fps* _n_
		How many frames to draw, and how many there are in a second. Defaults: 1 and
		60.

	*--slide* _name_
		Holds that slide alone, from its own time 0.

	*--display* _name_
		Which *[display]* section to follow, whatever its *host*. Default: the first
		that applies on this machine.

	*--sheet*
		Makes a labelled contact sheet: of every slide, 3 seconds in unless *--time*
		is given; or, with *--frames*, of those frames. It holds up to 400 pictures.

	*--base* _folder_
		Where relative paths start. Default: the folder of _config_.

	*--root* _folder_
		Reads no media outside that folder, whatever the paths and links say. Use it
		for a show that somebody else wrote.

	*--threads* _n_
		As for *run*.

*plan* _config_ [*--from* _date_] [*--to* _date_] [*--display* _name_] [*--json*]
	Prints what plays, and when the screen is off. Default: the coming week.

*data* _config_ _name_ [*--date* _date_] [*--json*]
	Reads or fetches a *[data]* section once, and prints its rows, as they are now
	or at that date. The JSON is an array of objects whose values are strings.

*preview* _config_ [*--size* _width_x_height_] [*--slide* _name_] [*--display* _name_]
	Plays the show in a desktop window, and reloads it when the file is saved.
	Left and Right change the slide, Space pauses, and Q quits. A click presses a
	button, and Tab, Enter and Backspace work a menu. On a 3D slide,
	dragging turns it (with the right button, rolls it), the wheel zooms and R
	resets the view; M and S choose the next mapping and style, and Up and Down
	double and halve the tolerance.

*list* [*--json*]
	Lists effects, transitions, shapes, textures and keys.

*displays* [*--json*]
	Lists connectors and framebuffers with their modes, the default mode first.

*bench* [_config_] [*--size* _width_x_height_] [*--display* _name_] [*--threads* _n_] [*--json*]
	Measures what each slide costs on this machine: the median and the slowest
	of 30 frames drawn into memory, and the time to load it. A frame at 60 Hz has
	16.7 ms. Stop the service first, or the two share the processors. Without
	_config_ it measures the built-in show, and then each texture mapper's time
	and error.

	The JSON has _width_, _height_, _threads_, _kernels_, _slides_ (_name_,
	_plays_, _frame_ms_, _slowest_ms_, _load_ms_) and _mappers_ (_mapping_,
	_tolerance_, _frame_ms_, _mean_error_texels_, _worst_error_texels_).

# FINDING FAULTS

*doctor* [_config_] [*--json*] [*--socket* _path_]
	Examines the machine, and says what to do about each fault: the board, system and
	memory; heat and power; the daemon, its configuration and its permissions; the
	loaders' confinement; the clock; each connector's modes and planes; CEC; each
	hardware decoder, by decoding a tiny clip; sound; and input. Run it with *sudo*.
	_config_ defaults to the daemon's.

	It does not disturb a show that is playing. The kernel lets only one program make
	test commits, so modes and planes are tested while the service is stopped, and
	otherwise only listed.

	Attach the report to a bug report. It holds no host name, no serial number, and
	of the configuration only its path and line numbers.

	Each check is _ok_, a _warning_, _failed_, or _absent_ if the machine has no such
	thing. The exit status is 1 if one failed. The JSON has _checks_, each with a
	_name_, that _result_ and a _detail_.

# INPUT

Keyboards, presenters, GPIO buttons, touch screens and, with *cec*, the TV's
remote may come and go while the show plays. A key that a slide names plays that
slide. In a menu, touches and the arrow keys work its buttons, and on a 3D scene a drag
turns it: see *vitrine.ini*(5). Otherwise:

[[ *Action*
:[ *Keys*
:[ *Touch*
|  Next
:  Right, Down, Page Down, Forward, Channel Up
:  Tap, or swipe left
|  Previous
:  Left, Up, Page Up, Rewind, Channel Down
:  Tap the left third, or swipe right
|  Pause, resume
:  Space, B, full stop, OK, Play, Pause
:  Hold for a second, and lift

With several displays, a device steers all of them, unless its udev property
_WL_OUTPUT_ names the connector of one.

No key reaches the console behind the show, and none quits it; only the
machine's own power button keeps working. The exception is a daemon that was
started by hand at that console, which Ctrl+C stops.

# STATUS

*vitrine status --json* prints one object. A field that does not apply is null.

*displays*
	An object for each display, in the order of the file, with the fields from *name*
	to *source*. At the top level those fields are the first display's, or those of
	the one that *--display* names.

*name*
	Of its *[display]* section.

*screen*
	_on_, _off_ or _absent_.

*off_cause*
	Why it is off: _schedule_, _sleep_ or _command_.

*screen_override*, *brightness_override*
	What the commands *screen* and *brightness* have set.

*brightness*, *dimmed_by*
	The percentage that the screen has or is fading to, and what dims it: _backlight_,
	_gamma_ or _software_.

*display*
	Its *connector*, *device* and *driver*; *output*, which is _atomic_, _legacy_,
	_fbdev_ or _headless_; and *width*, *height*, *refresh_hz* and *rotate*.

*display_error*
	Why the display is absent, or not in the mode asked for.

*cec*
	_no-adapter_, _no-answer_, or _acknowledged_ if the TV received the last command.

*slide*, *playlist*, *file*
	What is playing.

*waiting*
	Up to 200 objects, each with a *slide* that cannot play now and the *cause*:
	its rule, its playlist or the lack of one, or its files. Files are looked at
	only once a slide's time has first come.

*slide_starts*
	Grows by one whenever a slide, or a file of a folder, starts.

*paused*, *message*, *message_style*
	Whether the show is paused, whether a message covers it, and in which style.

*in_step*, *hash*
	With _sync = clock_: whether the screen shows what the clock says, and a hash of
	the show and its folder listings, which is the same on machines that agree.

*frames*, *missed_frames*, *fps*
	Frames presented so far; refreshes for which a new frame came too late; frames in
	the last second. A still picture is one frame.

*quality*
	How the latest frame was made, while the screen is on: the *percent* of their size
	at which effects and 3D were drawn; *enlarged_by* _plane_ or _software_;
	*refreshes_per_frame*, which is 2 at half rate; and *video_on_plane*.

*source*
	Where the show comes from: _config_, _last-good_, _built-in_ or _usb_. It is
	_standby_ while the standby slide shows, because nothing else can play.

*config*, *config_error*
	The configuration's path, and why it was last refused.

*usb_error*
	Why the stick is not playing.

*slides*
	The names of the show's first 200 slides.

*skipped*
	Up to 200 objects, each with a *file* or a *section*, and the *cause*. The
	cause also says if a file's last good version shows in its place.

*addresses*
	Each address of the show: its *name*, which has no secrets; *age_seconds* since
	its server last confirmed the copy in use, or null without one; and any *error*.

*data*
	Each *[data]* section's *name*, its number of *rows*, their *age_seconds*, and
	the *error* that keeps it from having newer ones, or null.

*videos*
	Each open video's *file*, and its *decoding*: _hardware_, _software_, _memory_ if
	all its frames are kept, or _waiting_ for room. The *cause* says why hardware
	does not decode it.

*music*
	The *name* of the *[music]* section that is due, the *file* that is heard, and the
	*error* that keeps it silent.

*memory*
	The budget for media: *media_bytes* in use of *media_limit_bytes*, and
	*loop_bytes* of *loop_limit_bytes*.

*clock*
	The local *time*; whether it is *trusted*; and its *source*: _ntp_, _rtc_ or
	_set_.

*temperature_celsius*, *under_voltage*
	The processor's temperature, and a Raspberry Pi's alarm for a weak power supply.

*uptime_seconds*, *version*
	The daemon's.

# THE CONTROL SOCKET

A client connects to the stream socket, sends one JSON object on one line, and
reads one back. A reply with an _error_ member is a failure. The member _command_
is _status_, _reload_, _next_, _previous_, _pause_, _resume_, _clear-message_,
_show_ with _slide_, _tap_ with _x_ and _y_, _screen_ with _state_, _brightness_ with
_level_, or _message_ with _text_ and optionally _seconds_ and _style_:

```
{"command": "message", "text": "Back in 5 minutes", "seconds": 300}
```

An optional member _display_ acts as *--display* does. Another, _deadline_, is a
time in nanoseconds of _CLOCK_MONOTONIC_ after which the request is refused.

*vitrine-web*(8) uses the command _invite_, whose _text_ and _address_ lie over the
built-in show until the daemon stops or the text is empty.

The command _watch_ keeps the connection open. It is answered with the status at
once, and again whenever a slide starts or the screen, a pause, a message or the
configuration changes. A slow reader skips to the newest, and one that reads
nothing for 20 seconds once its socket is full is dropped.

A request has at most 64 KiB and must arrive within 20 seconds. With more than 32
clients at once, the oldest is dropped.

# ENVIRONMENT

_VITRINE_MEMORY_
	A number of MiB. Vitrine budgets its memory as if the machine had no more,
	so that a show can be tried for a smaller machine.

_VITRINE_SIMD_
	Forces a tier of drawing kernels: _c_, _avx2_ or _neon_.

_VITRINE_UNCONFINED_
	Files are read by loaders, which confine themselves with seccomp. Where that is
	missing, as under an emulator, they refuse to work unless this is set.

# FILES

_/etc/vitrine/vitrine.ini_
	The show.

_/srv/vitrine_
	A folder for media, which the group _vitrine_ may write.

_/run/vitrine/control_
	The control socket of the service, or of a daemon that root starts. Another
	user's is _$XDG_RUNTIME_DIR/vitrine/control_, or lies in the state folder; that
	user's commands try it first. If it is deleted, it returns within two seconds.

_/var/lib/vitrine_
	The service's state folder. A daemon started by hand uses
	_$XDG_STATE_HOME/vitrine_, by default _~/.local/state/vitrine_.

# SEE ALSO

*vitrine.ini*(5), *vitrine-fetch*(8), *vitrine-web*(8), *systemctl*(1), *journalctl*(1)
