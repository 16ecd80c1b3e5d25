# No cmocka here: this also runs under qemu-user, cross-compiled with nothing but libc.
test('kernels',
  executable('kernels', files('harness.c', 'fill.c', 'pbr.c', 'pixel.c', 'warp.c', 'yuv.c'), dependencies: portable),
  protocol: 'tap',
  suite: 'kernels',
)
