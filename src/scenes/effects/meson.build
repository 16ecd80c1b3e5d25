engine_sources += files('registry.c')
