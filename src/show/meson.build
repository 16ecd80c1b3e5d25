engine_sources += files(
  'area.c',
  'binding.c',
  'document.c',
  'input_key.c',
  'load.c',
  'problems.c',
  'reader.c',
  'references.c',
  'rule.c',
  'rule_parse.c',
  'sections.c',
  'show.c',
  'sources.c',
  'time_zone.c',
  'unicode.c',
)
engine_sources += custom_target('builtin_show.c',
  input: meson.project_source_root() / 'etc/vitrine.ini',
  output: 'builtin_show.c',
  command: [find_program('embed.sh'), '@INPUT@'],
  capture: true,
)
engine_deps += dependency('inih')
