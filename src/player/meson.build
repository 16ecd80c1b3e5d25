engine_sources += files(
  'build.c',
  'describe.c',
  'handover.c',
  'player.c',
  'scene_slot.c',
  'session.c',
  'show_media.c',
  'slide_scenes.c',
)
