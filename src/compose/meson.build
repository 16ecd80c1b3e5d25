engine_sources += files(
  'compositor.c',
  'tree.c',
  'tree_draw.c',
)
