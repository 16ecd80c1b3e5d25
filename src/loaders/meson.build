libseccomp = dependency('libseccomp', version: '>= 2.5')
loader_support = declare_dependency(
  link_with: static_library('loader', files('confine.c', 'device_broker.c', 'task.c'),
    dependencies: [portable, libseccomp],
  ),
  dependencies: [engine, libseccomp],
)

# Each is built as NAME/vitrine-load-NAME, which is where a program in the build tree looks.
loaders = []
subdir('data')
subdir('model')
subdir('picture')
subdir('text')
subdir('video')
