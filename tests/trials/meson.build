meddling = []
foreach function : [
  'aligned_alloc', 'asprintf', 'build_has_ended', 'calloc', 'eventfd', 'fetch_rest_ns',
  'loop_arm_timer', 'malloc', 'memfd_create', 'mmap64', 'player_frame', 'pthread_create', 'realloc',
  'reallocarray', 'show_data_update', 'socketpair', 'stamp_of', 'strdup', 'strndup',
]
  meddling += '-Wl,--wrap=' + function
endforeach
trial_programs = [
  executable('vitrine-on-trial', 'meddling.c',
    objects: vitrine.extract_all_objects(recursive: false),
    dependencies: daemon,
    link_args: meddling,
  ),
  executable('impostor', 'impostor.c', dependencies: engine),
]
if has_web
  trial_programs += executable('vitrine-web-on-trial', 'meddling.c',
    objects: vitrine_web.extract_all_objects(recursive: false),
    dependencies: web,
    link_args: meddling,
  )
endif

foreach name, suite : {
  'allocations': 'allocations',
  'bounds': 'threads',
  'loaders': 'endurance',
  'soak': 'endurance',
  'timers': 'threads',
}
  test('trial of ' + name, find_program(name + '.sh'),
    depends: [vitrine, loaders, trial_programs],
    env: test_env,
    # A loader that is starved of processor time rightly gets company.
    is_parallel: name != 'bounds',
    priority: 1,
    protocol: 'tap',
    suite: ['trials', suite],
    timeout: 900,
  )
endforeach

test('trial of saving',
  executable('test-saving', 'saving.c',
    dependencies: [test_support, daemon],
    link_args: '-Wl,--wrap=' + ',--wrap='.join('fflush', 'fopen64', 'fsync', 'rename'),
  ),
  env: test_env,
  protocol: 'tap',
  suite: 'trials',
)
