test_include = include_directories('.')

if not get_option('kernels_only')
  subdir('support')
  foreach folder : [
    'base', 'pixel', 'warp', 'geometry', 'assets', 'effects', 'content', 'models', 'compose',
    'motion',
    'show', 'player', 'display', 'daemon', 'quality', 'cli', 'preview', 'mqtt', 'video', 'vm',
    'data', 'fetch', 'web', 'docs', 'system', 'upgrade', 'trials', 'fuzz',
  ]
    subdir(folder)
  endforeach
  subdir('bench')
endif
subdir('kernels')
