vitrine-mqtt(8)

# NAME

vitrine-mqtt - report a sign to an MQTT broker, and take commands from it

# SYNOPSIS

*vitrine-mqtt* [*--socket* _path_] [*--check*] [_config_]

# DESCRIPTION

The bridge joins the control socket of *vitrine*(1) to an existing broker, in MQTT
5, or in 3.1.1 if the broker knows only that. It normally runs as
*vitrine-mqtt.service*. The daemon needs neither of them, and either may start first.

The broker is asked to drop any message of over 1 MiB, which therefore gets no result.
MQTT 3.1.1 has no way to ask. There the service may take 96 MiB, and a message that
does not fit costs it the connection.

When the broker cannot be reached, the bridge tries again after a second, and then
waits twice as long each time, up to a minute. Each wait is cut by up to half at
random, so that a fleet does not return all at once. Nothing is saved up meanwhile, in
either direction.

*--socket* _path_
	The daemon's control socket. Default: as for *vitrine*(1).

*--check*
	Only reads _config_, and prints each problem as _file_:_line_: _cause_.

The exit status is 0 after SIGTERM or SIGINT, 1 for a bad configuration and 2 for
wrong usage.

# CONFIGURATION

_config_, by default _/etc/vitrine/mqtt.ini_, is written like *vitrine.ini*(5) and has
one section. Paths are relative to it. Restart the bridge after a change.

```
[mqtt]
host = broker.example.org
tls = yes
username = lobby
password-file = mqtt/password
groups = ground-floor, reception
```

*host*
	The broker's name or address, or the absolute path of its Unix socket. Required.

*port*
	Default: 8883 with TLS, otherwise 1883.

*tls*
	Whether to encrypt, and to check that the broker's certificate is for *host*.
	Default: _yes_ if *port* is 8883 or a certificate is given. Without TLS, the
	password crosses the network as plain text.

*ca-file*
	The authority that signed the broker's certificate, in PEM. Default: those in
	_/etc/ssl/certs_.

*certificate-file*, *key-file*
	This screen's certificate and its unencrypted key, in PEM, for a broker that asks
	for them.

*username*, *password-file*
	The password is the first line of that file.

*name*
	This screen's name, which no other may have. Default: the machine's, up to its
	first dot. A name has up to 64 of the characters a-z, A-Z, 0-9, - and \_, and its
	case matters.

*groups*
	The names of the groups whose commands this screen obeys, with commas between.

*prefix*
	The start of every topic: names with slashes between. Default: _vitrine_.

*interval*
	How often to publish the status while only its counters change: _1s_ to _24h_.
	Default: _1min_.

*keepalive*
	The broker declares a silent screen offline after one and a half times this: _5s_
	to _1h_. A screenshot must be able to upload in this time. Default: _30s_.

*discovery*
	Whether to announce the screen to Home Assistant. Default: _yes_.

*discovery-prefix*
	The topic that Home Assistant listens to. Default: _homeassistant_.

# TOPICS

These are published under *vitrine/screens/*_name_*/*, with QoS 1. Later versions may
add topics and members.

*availability* (retained)
	_online_ while the bridge is connected and the daemon answers; otherwise _offline_,
	which is also the last will.

*status* (retained)
	The object of *vitrine status --json*, with *groups* added. It is published when a
	slide starts or the state changes, and every *interval*. It stays as it was while
	the screen is offline.

*slide*
	An object for each slide, or picture of a folder, that starts: *slide*, *playlist*,
	*file*, *display*, the screen's local *time*, and *number*, which counts that
	display's starts since the daemon's own, so that a gap shows.

*result*
	An object for each command: its *id* and *command*, *ok* (true or false), and
	*error*, which is null or the cause. A success is reported once a frame has taken
	account of the command.

*screenshot*, *screenshot/*_display_
	A PNG file, on request; the second if the request names a display. In the topic
	that name is in lower case, and any byte that a screen's name may not hold is an
	underscore and two hex digits.

# COMMANDS

The bridge obeys what is published to any of these:

```
vitrine/screens/NAME/command
vitrine/groups/GROUP/command
vitrine/all/command
```

A command is a JSON object of under 64 KiB, or just the command's word:

```
next
{"command": "message", "text": "Fire drill at noon", "seconds": 600, "id": "a1"}
```

*next*, *previous*, *pause*, *resume*, *reload*, *clear-message*, *screenshot*
	As in *vitrine*(1).

*show*
	Plays the slide that *slide* names, once.

*message*
	Covers the screen with *text*, for *seconds* or until it is cleared. Its *style* is
	_notice_ or _alert_.

*tap*
	Touches the picture at *x* and *y*, such as _50%_ and _80%_.

*screen*
	Keeps the screen in the *state* _on_ or _off_, until _auto_.

*brightness*
	Keeps it at a *level* from 0 to 100, until _auto_.

*status*
	Publishes the status now.

Any command may have an *id*, a string that its result repeats, and a *display*, which
limits it to that one of a machine's displays. Any other command or member is refused:
none can name a file or run a program. Commands are carried out in order, and up to 32
can wait.

A command reaches only the screens that are connected when it is published. If the
broker retains it, later arrivals log it and do not obey.

# HOME ASSISTANT

Home Assistant 2024.11 or later finds a device for each screen. The announcement is
retained at *homeassistant/device/vitrine-*_name_*/config*, where _vitrine_ is the
*prefix* with hyphens for its slashes.

[[ *Kind*
:[ *Entities*
|  Controls
:  Screen power, Brightness, Screen by schedule, Brightness by schedule, Slide, Paused,
   Next slide, Previous slide, Message, Alert, Clear message, Take screenshot, Reload
|  Readings
:  Screen, Playlist, Screenshot, Missed frames, Problem, Configuration error, Skipped
   files, Temperature, Schedule overridden, Music

The switch Screen power and the slider Brightness override the show's own rules, until
their buttons "by schedule" are pressed.

On a machine with several displays, that device controls them all and reads the first,
and each display has a further device. Deleting a device in Home Assistant erases its
announcement.

# FILES

_/etc/vitrine/mqtt.ini_
	The configuration. Without it the service does not start.

_/etc/vitrine/mqtt/_
	A folder for the password and keys, closed to all but root and the service's user,
	_vitrine-mqtt_.

# SEE ALSO

*vitrine*(1), *mosquitto_pub*(1), *mosquitto.conf*(5)
