peers = [dependency('osmesa'), dependency('pixman-1')]
executable('vitrine-bench',
  files(
    'content.c',
    'effects.c',
    'frames.c',
    'main.c',
    'quality.c',
    'rig.c',
    'theatre.c',
    'torus.c',
  ),
  dependencies: [test_support, peers],
)
