loader_support = declare_dependency(
  link_with: static_library('loader', files('job.c'), dependencies: portable),
  dependencies: engine,
)

# Each is built as NAME/vitrine-load-NAME, which is where a program in the build tree looks.
loaders = []
subdir('model')
subdir('picture')
subdir('text')
subdir('video')
