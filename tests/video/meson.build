test('projection', executable('test-projection', 'projection.c', dependencies: test_support),
  env: test_env,
  protocol: 'tap',
  suite: 'video',
)
if not has_video
  subdir_done()
endif

# Fakes are preloaded into every child, and not all of those have a sanitizer's runtime.
preload_args = get_option('fuzz') ? ['-fno-sanitize-coverage=inline-8bit-counters,pc-table'] : []
fake_decoder = shared_module('fake-decoder', 'fake_decoder.c',
  include_directories: [src_include, '..'],
  c_args: preload_args,
  dependencies: video_deps,
  override_options: ['b_sanitize=none'],
)

sound_wraps = []
foreach function : [
  'monotonic_ns', 'snd_pcm_avail_delay', 'snd_pcm_close', 'snd_pcm_open', 'snd_pcm_recover',
  'snd_pcm_set_params', 'snd_pcm_sw_params', 'snd_pcm_sw_params_current',
  'snd_pcm_sw_params_set_start_threshold', 'snd_pcm_writei', 'sound_device_find',
]
  sound_wraps += '-Wl,--wrap=' + function
endforeach

card_wraps = []
foreach function : [
  'access', 'snd_card_next', 'snd_ctl_card_info', 'snd_ctl_card_info_get_id', 'snd_ctl_close',
  'snd_ctl_elem_read', 'snd_ctl_open', 'snd_ctl_pcm_next_device',
]
  card_wraps += '-Wl,--wrap=' + function
endforeach

programs = {
  'colors': {},
  'devices': {'link_with': video_parts, 'link_args': card_wraps},
  'frames': {},
  'hardware': {'c_args': '-DFAKE_DECODER="@0@"'.format(fake_decoder.full_path())},
  'loops': {},
  'slow': {'link_with': video_parts, 'link_args': '-Wl,--wrap=monotonic_ns'},
  'sound': {'link_with': video_parts, 'link_args': sound_wraps},
  'subtitles': {},
  'trouble': {},
}
foreach name, extras : programs
  test('video-' + name,
    executable('test-' + name, name + '.c',
      dependencies: [sign_fixture, 'link_with' in extras ? video_deps : []],
      kwargs: extras,
    ),
    suite: ['video'] + (name in ['hardware', 'loops', 'trouble'] ? ['threads'] : []),
    depends: [loaders, fake_decoder],
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

fake_cards = shared_module('fake-cards', 'fake_cards.c',
  include_directories: src_include,
  c_args: preload_args,
  dependencies: video_deps,
  override_options: ['b_sanitize=none'],
)
hdmi_daemon = executable('hdmi-daemon', 'hdmi_daemon.c',
  c_args: '-DFAKE_CARDS="@0@"'.format(fake_cards.full_path()),
  link_args: '-Wl,--wrap=headless_open',
  dependencies: daemon,
)

test('music', find_program('music.sh'),
  depends: [vitrine, loaders, fake_cards, hdmi_daemon],
  env: test_env,
  protocol: 'tap',
  suite: ['video', 'threads'],
  timeout: 300,
)

test('video-shows', find_program('shows.sh'),
  args: libexecdir,
  depends: [vitrine, loaders],
  env: test_env,
  protocol: 'tap',
  suite: 'video',
  timeout: 300,
)
