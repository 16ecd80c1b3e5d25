engine_sources += files(
  'formula.c',
  'formula_lanes.c',
  'formula_parse.c',
  'movement.c',
  'moving.c',
  'moving_keys.c',
)
