portable_sources += files(
  'grid.c',
  'kernels_c.c',
  'movelist.c',
  'paint.c',
)
avx2_sources += files('kernels_avx2.c')
neon_sources += files('kernels_neon.c')
