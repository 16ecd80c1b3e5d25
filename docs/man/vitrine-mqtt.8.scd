vitrine-mqtt(8)

# NAME

vitrine-mqtt - report a sign to an MQTT broker, and take commands from it

# SYNOPSIS

*vitrine-mqtt* [*--socket* _path_] [*--check*] [_config_]

# DESCRIPTION

*vitrine-mqtt* is a bridge between the daemon of *vitrine*(1) and an MQTT broker. It speaks
MQTT 5, or 3.1.1 if the broker knows only that. It normally runs as *vitrine-mqtt.service*.
The bridge and the daemon may start in either order, and the show plays on without the
bridge or the broker.

The bridge asks the broker to drop any message of more than 1 MiB, so such a message gets no
result. MQTT 3.1.1 has no way to ask for that. With such a broker, a message that does not
fit in the service's 96 MiB of memory makes the bridge lose its connection.

When the broker cannot be reached, the bridge tries again after a second, and then
waits twice as long each time, up to a minute. Each wait is cut by up to half at
random, so that a fleet does not return all at once. Reports and commands from that time are
not delivered later.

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
	This sign's certificate and its unencrypted key, in PEM, for a broker that asks
	for them.

*username*, *password-file*
	The password is the first line of that file.

*name*
	This sign's name, which no other sign may have. It has up to 64 of the characters a-z,
	A-Z, 0-9, - and \_, and letter case matters. Default: the host name, up to its first dot.

*groups*
	The names of the groups whose commands this sign obeys, with commas between them.

*prefix*
	The start of every topic. It is one name, or several with slashes between them. Default: _vitrine_.

*interval*
	How often to publish the status while only its counters change, from _1s_ to _24h_.
	Default: _1min_.

*keepalive*
	How often the bridge shows the broker that it is alive, from _5s_ to _1h_. The broker
	declares the sign offline after a silence of one and a half times this. It must be long
	enough to upload a screenshot. Default: _30s_.

*discovery*
	Whether to announce the sign to Home Assistant. Default: _yes_.

*discovery-prefix*
	The topic that Home Assistant listens to. Default: _homeassistant_.

# TOPICS

These are published under *vitrine/screens/*_name_*/*, with QoS 1. Later versions may
add topics and members.

*availability* (retained)
	_online_ while the bridge is connected and the daemon answers, and otherwise _offline_.
	The broker publishes _offline_ as the bridge's last will.

*status* (retained)
	The object of *vitrine status --json*, with *groups* added. It is published when a
	slide starts or the state changes, and every *interval*. It stays as it was while the sign is offline.

*slide*
	An object for each slide, or picture of a folder, that starts. It has the *slide*,
	*playlist*, *file* and *display*, the sign's local *time*, and a *number*. The number counts
	the slides that this display has started since the daemon did, so a gap in it shows that
	a report was lost.

*result*
	An object for each command: its *id* and *command*, *ok* (true or false), and
	*error*, which is null or the cause. A success is reported once the command has taken
	effect on the screen.

*screenshot*, *screenshot/*_display_
	A PNG file, in answer to the command *screenshot*. The second topic is used if the command
	names a display. That name is then in lower case, and any byte that a sign's *name* may
	not hold is written as an underscore and two hex digits.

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
	Touches the screen at *x* and *y*, such as _50%_ and _80%_.

*screen*
	Keeps the screen on or off. Its *state* is _on_, _off_ or _auto_.

*brightness*
	Keeps the screen at a brightness. Its *level* is from 0 to 100, or _auto_.

*status*
	Publishes the status now.

Any command may have an *id*, which is a string that its result repeats. It may also have a
*display*, which limits it to one of the sign's screens. Any other command or member is
refused, and no command can name a file or run a program. Commands are carried out in
order, and up to 32 can wait.

A command reaches only the signs that are connected when it is published. If the broker
retains it, a sign that connects later logs it but does not obey it.

# HOME ASSISTANT

Home Assistant 2024.11 or later finds a device for each sign. The announcement is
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

The switch "Screen power" and the slider "Brightness" override the show's own rules, until
you press "Screen by schedule" or "Brightness by schedule".

If a sign has several screens, that device controls all of them and gives the readings of
the first. Each screen also gets a device of its own. Deleting a device in Home Assistant erases its
announcement.

# FILES

_/etc/vitrine/mqtt.ini_
	The configuration. Without it the service does not start.

_/etc/vitrine/mqtt/_
	A folder for the password and keys, closed to all but root and the service's user,
	_vitrine-mqtt_.

# SEE ALSO

*vitrine*(1), *mosquitto_pub*(1), *mosquitto.conf*(5)
