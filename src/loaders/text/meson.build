loaders += executable('vitrine-load-text',
  files('block.c', 'letters.c', 'main.c', 'paint.c', 'strip.c', 'typeface.c'),
  dependencies: [
    loader_support,
    dependency('pangocairo', include_type: 'system'),
    dependency('pangoft2', include_type: 'system'),
    dependency('fontconfig'),
    dependency('libqrencode'),
  ],
  install: true,
  install_dir: libexecdir,
)
