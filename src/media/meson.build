engine_sources += files('blob.c', 'path.c', 'picture.c', 'protocol.c')
