engine_sources += files(
  'bent.c',
  'compositor.c',
  'damage.c',
  'reduce.c',
  'split.c',
  'transform.c',
  'tree.c',
  'tree_draw.c',
)
