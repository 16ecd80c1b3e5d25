# What effects are made of.
engine_sources += files(
  'effect.c',
  'grid_scene.c',
  'movelist_scene.c',
  'registry.c',
  'skin.c',
  'stamps.c',
  'tint.c',
)

# The effects.
engine_sources += files(
  'feedback.c',
  'flag.c',
  'kaleidoscope.c',
  'lens.c',
  'metaballs.c',
  'morph.c',
  'planes.c',
  'plasma.c',
  'ripple.c',
  'rotozoom.c',
  'spotlight.c',
  'starfield.c',
  'tunnel.c',
  'wave.c',
)
