loaders += executable('vitrine-load-picture',
  files('animation.c', 'convert.c', 'decode.c', 'document.c', 'enlarge.c', 'main.c', 'palette.c', 'radiance.c'),
  dependencies: [
    loader_support,
    dependency('vips', version: '>= 8.14', include_type: 'system'),
    dependency('libwebpdemux'),
  ],
  install: true,
  install_dir: libexecdir,
)
