engine_sources += files(
  'filters/enlarge.c',
  'filters/filters.c',
  'filters/neighbours.c',
  'filters/to_indices.c',
  'look.c',
  'noise.c',
  'patterns.c',
  'registry.c',
  'scene.c',
  'scene_texture.c',
  'texture_key.c',
)
subdir('content')
subdir('effects')
subdir('models')
subdir('transitions')
