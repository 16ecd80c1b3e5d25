# The tests give these a machine of their own.
doctor_machine_sources = files('machine.c', 'report.c')
cli_sources += doctor_machine_sources + files(
  'addresses.c',
  'command.c',
  'displays.c',
  'loaders.c',
  'service.c',
)
