engine_sources += files('backdrop.c', 'color.c', 'image.c', 'projection.c', 'registry.c')
