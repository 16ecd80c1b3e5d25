vitrine(1)

# NAME

vitrine - turn a Linux machine into a sign

# SYNOPSIS

*vitrine* _command_ [_option_...] [_operand_...]

# DESCRIPTION

Vitrine plays a show on a screen, without a desktop. One text file, the show file, says
what plays; see *vitrine.ini*(5). In this page, _config_ stands for the path of a show
file.

The process that plays the show is called the daemon. It normally runs as
*vitrine.service*, from the moment that the machine starts. The other commands control
the daemon, or help you to write a show.

*--help* after a command lists its options, and *vitrine --version* prints the
version. The exit status is 0 for success, 1 for failure and 2 for wrong usage.
Messages go to standard error.

# PLAYING

*run* [_config_]
	Runs the daemon in the foreground. The default _config_ is _/etc/vitrine/vitrine.ini_.
	The daemon starts even if there is no screen, and takes one as soon as it is plugged in
	or another program lets go of it. SIGHUP reloads the show file. SIGTERM and SIGINT
	restore the console and exit with status 0.

	*--output* _auto_|_kms_|_fbdev_|_headless_
		Where to draw. _kms_ is the kernel's usual interface to screens, and _fbdev_ is a
		plain framebuffer. _auto_, the default, prefers _kms_, and otherwise takes a
		framebuffer that belongs to no KMS device. _headless_ needs no screen. It draws into
		memory, at 60 Hz unless *mode* gives a rate, and uses neither input devices nor CEC.

	*--size* _width_x_height_
		The size of each headless screen. Default: its *mode*, or 1920x1080.

	*--threads* _n_
		How many threads draw. Default: one for each processor.

	*--socket* _path_
		The socket through which the other commands reach the daemon. See FILES.

	*--state-dir* _folder_
		The state folder, which holds all that the daemon remembers between runs. See FILES.

	*--usb-dir* _folder_
		The folder under which USB sticks are mounted. Default: _/run/vitrine-usb_.

A mistake in the show file never stops the sign. After a reload, the show that was
playing goes on. After a start, the daemon plays the last good show file, of which it
keeps a copy. A file counts as good once its own slides have played, and it has then run
for a minute or until a clean exit. If there has never been a good file, the daemon plays
the default show, which is built in.

If the daemon crashes three times in a row, each time within a minute of starting, it
plays the last good show file. After five such crashes it plays the default show. Either
lasts until the next reload.

# CONTROLLING THE DAEMON

Root and the members of the group _vitrine_ may use these commands. Each takes *--socket*
_path_, for a daemon that was given that option. A command that fails has no effect,
either then or later.

All but *reload* also take *--display* _name_, which limits them to the screen of one
*[display]* section. Without it, they act on every screen, except that *screenshot* saves
only the first.

*status* [*--json*|*--prometheus*]
	Says what is playing, or why nothing is. See STATUS. *--prometheus* prints metrics
	for node_exporter's text-file collector, each with its description. If the daemon
	does not answer, the command fails and the only metric is _vitrine_up 0_.

*reload*
	Reads the show file again. If the file has a mistake, the command fails and gives the
	cause. The slide on the screen plays on from where it is, provided that the new show
	has a slide of that name.

*next*
	Goes to the next slide.

*previous*
	Goes to the previous slide.

*pause*
	Freezes the show until *resume*.

*resume*
	Goes on after a pause.

*show* _slide_
	Plays that slide once, and then goes on with the show. During a pause, it shows the
	slide and stays paused.

*tap* _x_ _y_
	Acts as if a finger had touched the screen at that place, such as _50% 80%_. Give
	percentages or pixels, measured from the top left as a viewer sees it.

*message* _text_ [*--for* _time_] [*--style* _notice_|_alert_]
	Wakes the screen, and covers the show with a text. The message stays for a time such as
	_30s_ or _10min_, or else until it is cleared. It survives reloads and restarts.
	Without *--display*, it also covers screens that are added later.

	An _alert_ is for an emergency. It is white on red, with a warning sign and striped
	tape, and shows at full brightness.

*message* *--clear*
	Takes the message down.

*screen* _on_|_off_|_auto_
	Keeps the screen on or off, whatever the keys *on* and *sleep-after* say. _auto_ hands
	control back to those keys. A message still wakes the screen. The choice survives
	reloads and restarts.

*brightness* _level_|_auto_
	Fades to a level such as _30%_, and keeps it, whatever the keys *brightness* and *dim*
	say. _auto_ hands control back to those keys. The choice survives reloads and restarts.

*screenshot* _file.png_
	Saves what is being sent to the screen, including any rotation and dimming. The picture
	is black while the screen is off. The command fails if no screen is connected.

# WORKING ON A SHOW

These commands need no daemon.

*check* _config_
	Looks for mistakes in the show file, and loads all its media. It prints each problem as
	_file_:_line_: _cause_, and prints nothing if there is none.

	It also warns of things that are probably mistakes, such as a slide that no playlist
	lists, dates that have passed, a misspelt field, or a file in a folder that cannot
	play. Warnings alone leave the exit status at 0.

	*--json*
		Prints an object with *ok* and *problems*. Each problem has a *file*, a *line*, a
		*severity* (_error_ or _warning_) and a *message*.

*render* _config_ *-o* _out_
	Draws what would be sent to the screen, and saves it. It waits for media to load, and
	skips bad files as the daemon does. Outside the opening hours the show is black,
	and a warning says so. An existing file is replaced only when the new one is
	complete.

	*-o*, *--output* _out_
		A _.png_ file gets one picture.

		An _.mp4_ file gets H.264 video without sound, the way up that a viewer sees it. This
		needs the package *vitrine-video*. Without *--frames*, the video lasts until the
		playlist starts again, but at most an hour.

		With _-_, raw frames go to standard output. Each pixel is four bytes: blue, green, red
		and one that is unused.

	*--size* _width_x_height_
		The size of the screen. Default: 1920x1080.

	*--date* '_YYYY-MM-DD HH:MM_[_:SS_]'
		The local time at which the show starts. Default: now.

	*--time* _seconds_
		How far into the show the first frame is. Default: 0.

	*--frames* _n_, *--fps* _n_
		How many frames to draw, and how many there are in a second of the show. Defaults: 1
		and 60.

	*--slide* _name_
		Draws only that slide. *--time* then counts from its start.

	*--display* _name_
		Which *[display]* section to draw, whatever its *host*. Default: the first that this
		machine would use.

	*--sheet*
		Makes one picture that holds up to 400 small, labelled ones. It shows every slide, 3
		seconds after its start unless you give *--time*. With *--frames*, it shows those
		frames instead.

	*--base* _folder_
		Where relative paths start. Default: the folder of _config_.

	*--root* _folder_
		Reads no media outside that folder, whatever the paths and links say. Use it for a
		show that somebody else wrote.

	*--threads* _n_
		As for *run*.

*plan* _config_ [*--from* _date_] [*--to* _date_] [*--display* _name_] [*--json*]
	Prints what will play at what times, and when the screen will be off. By default it
	covers the coming week. It reads any data that slides depend on
	once, and assumes that the files will not change. Data that cannot be read gets a warning,
	and counts as having no rows.

*data* _config_ _name_ [*--date* _date_] [*--json*]
	Reads or fetches a *[data]* section once, and prints its rows as they are now, or as
	they would be at that date. The JSON is an array of objects whose values are strings.

*preview* _config_ [*--size* _width_x_height_] [*--slide* _name_] [*--display* _name_]
	Plays the show in a window on a desktop, and reloads it whenever the file is saved.
	This needs the package *vitrine-preview*.

	Left and Right change the slide, Space pauses, and Q quits. In a touch menu, you can
	click a button, or use Tab, Enter and Backspace.

	On a 3D slide, dragging turns the scene, and dragging with the right button rolls it.
	The wheel zooms, and R resets the view. M and S choose the next *mapping* and *style*,
	or with Shift the previous one. Up and Down double and halve the *tolerance*.

*list* [*--json*]
	Lists effects, transitions, shapes, textures and keys.

*displays* [*--json*]
	Lists the machine's connectors and framebuffers, with the modes that each offers. The
	default mode comes first.

*bench* [_config_] [*--size* _width_x_height_] [*--display* _name_] [*--threads* _n_] [*--json*]
	Measures how long each slide takes to load and to draw on this machine. It draws 30
	frames into memory, and gives the median time and the slowest. For 60 frames a second,
	a frame may take 16.7 ms. Stop the service first, or it will compete for the
	processors.

	Without _config_, it measures the default show, and then the time and the error of each
	3D *mapping*.

	The JSON has _width_, _height_, _threads_, _kernels_, _slides_ (_name_, _plays_,
	_frame_ms_, _slowest_ms_, _load_ms_) and _mappers_ (_mapping_, _tolerance_, _frame_ms_,
	_mean_error_texels_, _worst_error_texels_).

# FINDING FAULTS

*doctor* [_config_] [*--json*] [*--socket* _path_]
	Examines the machine, and says what to do about each fault. Run it with *sudo*. The
	default _config_ is the daemon's.

	It checks the board, the system, memory, heat, power and the clock. It checks the
	daemon, its show file, its permissions and the confinement of its loaders. It also
	checks each connector's modes and planes, CEC, sound and input devices, and tries each
	hardware decoder on a tiny clip.

	It does not disturb a show that is playing. The kernel lets only one program test modes
	and planes, so while the service is running they are only listed.

	Attach its report to any bug report. The report holds no host name and no serial
	number. Of the show file, it holds only the path and line numbers.

	The result of each check is _ok_, _warning_, _failed_, or _absent_ if the machine has
	no such thing. The exit status is 1 if any check failed. The JSON has _checks_, each
	with a _name_, a _result_ and a _detail_.

# INPUT

You can plug in and unplug keyboards, presenters and touch screens while the show plays.
GPIO buttons work as keys, and so does the TV's remote control if *cec* is on. The keys
*key* and *tap* of *vitrine.ini*(5) give these devices jobs of your own, and *input* limits
what they may do. Otherwise, they do the following:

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

A device controls every screen, unless its udev property _WL_OUTPUT_ names the connector
of one.

No key press reaches the console behind the show, and none stops the show. Only the
machine's own power button keeps working. However, if you start the daemon by hand at that
console, Ctrl+C stops it.

# STATUS

*vitrine status --json* prints one object with these members. A member that does not apply
is null.

*displays*
	An object for each *[display]* section, in the order of the file, with the members from
	*name* to *source* below. The top level has those members too, for the first section or
	for the one that *--display* names.

*name*
	The name of the *[display]* section.

*screen*
	_on_, _off_, or _absent_ if no screen is connected.

*off_cause*
	Why the screen is off: _schedule_, _sleep_ or _command_.

*screen_override*, *brightness_override*
	What the commands *screen* and *brightness* have set.

*brightness*, *dimmed_by*
	The percentage that the screen has or is fading to, and what dims it: _backlight_,
	_gamma_ or _software_.

*display*
	The screen's *connector*, *device*, *driver*, *width*, *height*, *refresh_hz* and
	*rotate*. Its *output* is _atomic_ or _legacy_ for the two forms of KMS, or else
	_fbdev_ or _headless_.

*display_error*
	Why the screen is absent, or is not in the mode that was asked for.

*cec*
	_no-adapter_, _no-answer_, or _acknowledged_ if the TV received the last command.

*slide*, *playlist*, *file*
	What is playing.

*waiting*
	Up to 200 objects, each with a *slide* that cannot play now, and the *cause*. That may
	be its rule, its playlist, the lack of a playlist, its files or its data. A slide's
	files are not looked at until its first turn comes.

*slide_starts*
	Grows by one whenever a slide, or a file of a folder, starts.

*paused*, *message*, *message_style*
	Whether the show is paused, whether a message covers it, and in which style.

*in_step*, *hash*
	These apply with _sync = clock_. *in_step* says whether the screen is showing what it
	should at this time. *hash* is a fingerprint of the show file and of the lists of files
	in its folders, so it is the same on machines that have the same show.

*frames*, *missed_frames*, *fps*
	How many frames have been shown so far, for how many refreshes a new frame came too
	late, and how many frames were shown in the last second. A still picture counts as one
	frame.

*quality*
	How the latest frame was made, while the screen is on. *percent* is the size at which
	effects and 3D scenes were drawn, and *enlarged_by* is _plane_ if the display hardware
	enlarged them, or else _software_. *refreshes_per_frame* is 1 at the full rate, and 2
	at half of it. *video_on_plane* says whether the display hardware shows a video
	straight from its decoder.

*source*
	Where the show comes from: _config_ for the show file, _last-good_ for the last good
	one, _built-in_ for the default show, or _usb_. It is _standby_ while the standby slide
	shows because nothing else can play.

*config*, *config_error*
	The path of the show file, and why it was last refused.

*usb_error*
	Why the USB stick is not playing.

*slides*
	The names of the show's first 200 slides.

*skipped*
	Up to 200 objects, each with a *file* or a *section* that cannot be loaded, and the
	*cause*. The cause also says whether a file's last good version is showing in its
	place.

*addresses*
	An object for each web address in the show. Its *name* is the address without its
	secrets. *age_seconds* is the time since the server last confirmed the copy that is in
	use, or null if there is no copy. *error* is why the last fetch failed.

*data*
	An object for each *[data]* section, with its *name*, its number of *rows*, their
	*age_seconds*, and any *error* that keeps it from having newer ones.

*videos*
	An object for each open video, with its *file* and its *decoding*. That is _hardware_,
	_software_, _memory_ if all its frames are kept, or _waiting_ if there is no room for
	its decoder yet. The *cause* says why the hardware is not decoding it.

*music*
	The *name* of the *[music]* section whose turn it is, the *file* that is playing, and
	any *error* that keeps it silent.

*memory*
	*media_bytes* is how much memory the media use, out of *media_limit_bytes*.
	*loop_bytes* and *loop_limit_bytes* are the same for loops.

*clock*
	The local *time*, whether it is *trusted*, and its *source*. That is _ntp_ for a time
	server, _rtc_ for a real-time clock, or _set_.

*temperature_celsius*, *under_voltage*
	The processor's temperature, and a Raspberry Pi's alarm for a weak power supply.

*uptime_seconds*, *version*
	How long the daemon has been running, and its version.

# THE CONTROL SOCKET

A program can control the daemon through its Unix stream socket. It sends one JSON object
on one line, and reads one back. A reply that has the member _error_ is a failure.

```
{"command": "message", "text": "Back in 5 minutes", "seconds": 300}
```

[[ *Command*
:[ *Other members*
|  status, reload, next, previous, pause, resume, clear-message, watch
:  None
|  show
:  _slide_
|  tap
:  _x_ and _y_
|  screen
:  _state_
|  brightness
:  _level_
|  message
:  _text_, and optionally _seconds_ and _style_
|  invite
:  _text_ and _address_

A request may also have the member _display_, which acts as *--display* does, and the member
_deadline_. That is a time in nanoseconds of _CLOCK_MONOTONIC_, after which the request is
refused.

*vitrine-web*(8) uses _invite_ to put its own address over the default show. That stays
until the daemon stops, or is sent an empty _text_.

The command _watch_ keeps the connection open. The daemon sends the status at once. It
sends it again whenever a slide starts, or there is a change to the screen, a pause, a
message or the show file. A client that reads slowly gets only the newest status. One whose
socket stays full for 20 seconds is disconnected.

A request may have up to 64 KiB, and must arrive within 20 seconds. If more than 32 clients
connect at once, the oldest is disconnected.

# ENVIRONMENT

_VITRINE_MEMORY_
	A number of MiB. Vitrine behaves as if the machine had no more memory than this, so
	that you can try a show for a smaller machine.

_VITRINE_SIMD_
	Chooses the version of the drawing code: _c_, _avx2_ or _neon_. Default: the fastest
	that the processor can run.

_VITRINE_UNCONFINED_
	Media files are read by separate processes, called loaders, which confine themselves
	with seccomp. Where seccomp is missing, as it is under some emulators, they refuse to
	work unless this variable is set.

# FILES

_/etc/vitrine/vitrine.ini_
	The show file.

_/srv/vitrine_
	The media folder. Members of the group _vitrine_ may write to it.

_/run/vitrine/control_
	The control socket of the service, or of a daemon that root starts. A daemon that
	another user starts has its socket at _$XDG_RUNTIME_DIR/vitrine/control_, or else in
	its state folder, and that user's commands try it first. If the socket is deleted, the
	daemon makes it again within two seconds.

_/var/lib/vitrine_
	The service's state folder. A daemon started by hand uses
	_$XDG_STATE_HOME/vitrine_, by default _~/.local/state/vitrine_.

# SEE ALSO

*vitrine.ini*(5), *vitrine-fetch*(8), *vitrine-web*(8), *systemctl*(1), *journalctl*(1)
