peers = [dependency('pixman-1')]
executable('vitrine-bench',
  files(
    'effects.c',
    'main.c',
    'rig.c',
  ),
  dependencies: [test_support, peers],
)
