embed = find_program('embed.sh')

portable_sources += files(
  'arena.c',
  'cpu.c',
  'error.c',
  'jobs.c',
  'local_time.c',
  'log.c',
  'mailbox.c',
  'pool.c',
  'program.c',
  'region.c',
  'thread.c',
  'time.c',
  'unicode.c',
)
subdir('keys')
