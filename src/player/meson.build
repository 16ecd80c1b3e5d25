engine_sources += files(
  'build.c',
  'button_marks.c',
  'describe.c',
  'handover.c',
  'hotspots.c',
  'interaction.c',
  'player.c',
  'power.c',
  'scene_slot.c',
  'session.c',
  'show_media.c',
  'slide_scenes.c',
)
