engine_sources += files(
  'backdrop.c',
  'color.c',
  'fields.c',
  'image.c',
  'picture_config.c',
  'projection.c',
  'qr.c',
  'registry.c',
  'subtitler.c',
  'text.c',
  'text_config.c',
  'video.c',
)
