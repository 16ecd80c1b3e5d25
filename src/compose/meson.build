engine_sources += files(
  'compositor.c',
  'reduce.c',
  'split.c',
  'transform.c',
  'tree.c',
  'tree_draw.c',
)
