loaders += executable('vitrine-load-model',
  files('main.c', 'materials.c', 'precheck.c', 'source.c'),
  dependencies: [loader_support, dependency('assimp', include_type: 'system')],
  install: true,
  install_dir: libexecdir,
)
