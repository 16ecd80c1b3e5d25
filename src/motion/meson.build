engine_sources += files(
  'formula.c',
  'formula_lanes.c',
  'formula_parse.c',
  'moving.c',
  'moving_keys.c',
)
