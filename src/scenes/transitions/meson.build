engine_sources += files(
  'blends.c',
  'edges.c',
  'registry.c',
  'warps.c',
)
