portable_sources += files(
  'dither.c',
  'enlargement.c',
  'kernels_c.c',
  'nearest.c',
  'palette.c',
  'quantize.c',
  'ramp.c',
  'surface.c',
  'target.c',
  'texture.c',
  'tile.c',
)
avx2_sources += files('kernels_avx2.c')
neon_sources += files('kernels_neon.c')
