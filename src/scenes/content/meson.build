engine_sources += files(
  'backdrop.c',
  'color.c',
  'fields.c',
  'image.c',
  'projection.c',
  'qr.c',
  'registry.c',
  'text.c',
  'text_config.c',
)
