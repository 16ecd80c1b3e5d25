peers = [dependency('osmesa'), dependency('pixman-1')]
executable('vitrine-bench',
  files(
    'content.c',
    'effects.c',
    'main.c',
    'rig.c',
    'torus.c',
  ),
  dependencies: [test_support, peers],
)
