if not has_data
  subdir_done()
endif

foreach name : ['calendars', 'formats', 'slides', 'tables', 'updating']
  test('data ' + name, find_program(name + '.sh'),
    depends: [vitrine, loaders],
    env: test_env,
    protocol: 'tap',
    suite: 'data',
    timeout: 300,
  )
endforeach

test('data repainting', executable('repainting', 'repainting.c', dependencies: asset_fixture),
  depends: loaders,
  env: test_env,
  protocol: 'tap',
  suite: ['data', 'threads'],
  timeout: 300,
)
