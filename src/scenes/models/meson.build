engine_sources += files(
  'cast.c',
  'cast_palette.c',
  'config.c',
  'dress.c',
  'framing.c',
  'mapper_trial.c',
  'object.c',
  'props.c',
  'registry.c',
  'scene3d.c',
)
