libcurl = dependency('libcurl', version: '>= 7.85', required: get_option('fetch'))
if not libcurl.found()
  subdir_done()
endif

fetch = declare_dependency(
  link_with: static_library('fetch', files('headers.c', 'network.c', 'transfer.c'),
    dependencies: [portable, libcurl],
  ),
  dependencies: [engine, libcurl],
)

# Whatever needs the loaders may need this too, and finds it the same way.
loaders += executable('vitrine-fetch', 'main.c',
  dependencies: fetch,
  install: true,
  install_dir: libexecdir,
)
