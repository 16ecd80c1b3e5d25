peers = [dependency('libswscale'), dependency('osmesa'), dependency('pixman-1')]
executable('vitrine-bench',
  files(
    'content.c',
    'effects.c',
    'frames.c',
    'main.c',
    'quality.c',
    'rig.c',
    'starved.c',
    'theatre.c',
    'torus.c',
    'yuv.c',
  ),
  dependencies: [test_support, daemon, peers],
)
