daemon_deps = [
  engine,
  display,
  dependency('jansson'),
  dependency('libinput'),
  dependency('libsystemd'),
]

daemon = declare_dependency(
  link_with: static_library('daemon',
    files(
      'actions.c',
      'client.c',
      'clock.c',
      'commands.c',
      'control.c',
      'daemon.c',
      'governor.c',
      'input.c',
      'loop.c',
      'painter.c',
      'paths.c',
      'repertoire.c',
      'screen.c',
      'sensors.c',
      'state.c',
      'status.c',
      'stick.c',
      'visitors.c',
    ),
    dependencies: daemon_deps,
  ),
  dependencies: daemon_deps,
)
