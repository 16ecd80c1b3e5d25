peers = []
foreach name : ['libswscale', 'osmesa', 'pixman-1']
  peers += dependency(name, required: false, disabler: true)
endforeach
executable('vitrine-bench',
  files(
    'content.c',
    'effects.c',
    'formula.c',
    'frames.c',
    'main.c',
    'quality.c',
    'rig.c',
    'samples.c',
    'starved.c',
    'bench_fixture.c',
    'torus.c',
    'yuv.c',
  ),
  dependencies: [test_support, daemon, peers],
)

write_product = executable('write-product', files('samples.c', 'write_product.c'),
  dependencies: [test_support, daemon],
)
