portable_sources += files('colors.c', 'key.c', 'numbers.c', 'strings.c', 'words.c')
