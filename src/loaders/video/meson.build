# Everything else is built with or without video, and finds out by looking for this program.
video_deps = []
has_video = true
foreach name, version : {
  'alsa': '1.2',
  'libavcodec': '59.37',
  'libavformat': '59.27',
  'libavutil': '57.28',
  'libswresample': '4.7',
  'libswscale': '6.7',
}
  library = dependency(name,
    version: '>= ' + version,
    required: get_option('video'),
    include_type: 'system',
  )
  video_deps += library
  has_video = has_video and library.found()
endforeach
if not has_video
  subdir_done()
endif

video_parts = static_library('video',
  files(
    'checks.c',
    'codec.c',
    'converter.c',
    'cues.c',
    'decoding.c',
    'deinterlace.c',
    'demuxer.c',
    'encoder.c',
    'language.c',
    'mixer.c',
    'music.c',
    'orientation.c',
    'playback.c',
    'reader.c',
    'sound_bus.c',
    'sound_device.c',
    'sound_output.c',
    'sound_sink.c',
    'sound_track.c',
    'subtitle_choice.c',
    'subtitles.c',
    'timing.c',
    'tone_map.c',
  ),
  dependencies: [loader_support, video_deps],
)
loaders += executable('vitrine-load-video', 'main.c',
  link_with: video_parts,
  dependencies: [loader_support, video_deps],
  install: true,
  install_dir: libexecdir,
)
