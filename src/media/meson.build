engine_sources += files(
  'blob.c',
  'budget.c',
  'dmabuf.c',
  'file.c',
  'mesh.c',
  'path.c',
  'picture.c',
  'protocol.c',
  'video.c',
)
