engine_sources += files('object.c', 'registry.c')
