engine_sources += files('blob.c', 'mesh.c', 'path.c', 'picture.c', 'protocol.c')
