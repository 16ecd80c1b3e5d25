preview = executable('vitrine-preview',
  files('controls.c', 'main.c', 'window.c'),
  dependencies: [engine, dependency('sdl2', version: '>= 2.0.22', include_type: 'system')],
  install: true,
  install_dir: libexecdir,
)
