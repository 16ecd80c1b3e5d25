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
    'race.c',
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

# For arm/estimate.
executable('list-moments', 'arm/list_moments.c', dependencies: daemon)
executable('choose-quality', 'arm/choose_quality.c', dependencies: daemon)
