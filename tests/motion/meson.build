foreach name : ['language', 'keyframes', 'objects', 'effect', 'text', 'shows']
  test('motion ' + name, executable('motion-' + name, name + '.c', dependencies: test_support),
    depends: [vitrine, loaders],
    env: test_env,
    protocol: 'tap',
    suite: 'motion',
    timeout: 300,
  )
endforeach

test('motion layers', find_program('layers.sh'),
  depends: [vitrine, loaders],
  env: test_env,
  protocol: 'tap',
  suite: 'motion',
  timeout: 120,
)
