portable_sources += files(
  'dither.c',
  'enlargement.c',
  'gradient.c',
  'kernels_c.c',
  'nearest.c',
  'outline.c',
  'palette.c',
  'quantize.c',
  'ramp.c',
  'surface.c',
  'target.c',
  'texture.c',
  'texture_sampling.c',
  'tile.c',
  'tile_jobs.c',
  'yuv.c',
  'yuv_kernels_c.c',
)
avx2_sources += files('kernels_avx2.c', 'yuv_kernels_avx2.c')
neon_sources += files('kernels_neon.c', 'yuv_kernels_neon.c')
