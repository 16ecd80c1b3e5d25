engine_sources += files(
  'blob.c',
  'budget.c',
  'dmabuf.c',
  'mesh.c',
  'path.c',
  'picture.c',
  'protocol.c',
  'video.c',
)
