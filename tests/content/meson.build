sign_fixture = declare_dependency(
  link_with: static_library('sign', files('sign.c'), dependencies: asset_fixture),
  dependencies: asset_fixture,
)

foreach name : ['captions', 'images', 'text']
  test(name,
    executable('test-' + name, files(name + '.c'), dependencies: sign_fixture),
    suite: ['content', 'threads'],
    depends: loaders,
    env: test_env,
    protocol: 'tap',
    timeout: 180,
  )
endforeach

test('following', find_program('following.sh'),
  depends: [vitrine, loaders],
  env: test_env,
  protocol: 'tap',
  suite: 'content',
  timeout: 300,
)

foreach name : ['boxes']
  test(name, find_program(name + '.sh'),
    depends: [vitrine, loaders],
    env: test_env,
    protocol: 'tap',
    suite: 'content',
    timeout: 300,
  )
endforeach

test('folders', find_program('folders.sh'),
  depends: [vitrine, loaders],
  env: test_env,
  protocol: 'tap',
  suite: 'content',
  timeout: 300,
)
