engine_sources += files(
  'armature.c',
  'blob.c',
  'budget.c',
  'dmabuf.c',
  'file.c',
  'file_names.c',
  'material.c',
  'mesh.c',
  'path.c',
  'picture.c',
  'protocol.c',
  'video.c',
)
