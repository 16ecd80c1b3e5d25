# What effects are made of.
engine_sources += files(
  'color_scene.c',
  'effect.c',
  'effect_texture.c',
  'grid_scene.c',
  'movelist_scene.c',
  'registry.c',
  'sprites.c',
  'tint.c',
)

# The effects.
engine_sources += files(
  'bokeh.c',
  'feedback.c',
  'flag.c',
  'formula.c',
  'gradient.c',
  'kaleidoscope.c',
  'lens.c',
  'metaballs.c',
  'morph.c',
  'planes.c',
  'plasma.c',
  'ripple.c',
  'rotozoom.c',
  'silk.c',
  'spotlight.c',
  'starfield.c',
  'tunnel.c',
  'wave.c',
)
