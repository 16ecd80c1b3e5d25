engine_sources += files(
  'config.c',
  'framing.c',
  'mapper_trial.c',
  'materials.c',
  'object.c',
  'object_list.c',
  'object_motion.c',
  'object_palette.c',
  'registry.c',
  'resources.c',
  'scene3d.c',
  'surroundings.c',
)
