loaders += executable('vitrine-load-model',
  files('main.c', 'materials.c', 'source.c', 'survey.c'),
  dependencies: [loader_support, dependency('assimp', include_type: 'system')],
  install: true,
  install_dir: libexecdir,
)
