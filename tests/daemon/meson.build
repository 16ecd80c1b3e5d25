test('judgement', executable('judgement', 'judgement.c', dependencies: [test_support, daemon]),
  env: test_env,
  protocol: 'tap',
  suite: 'daemon',
)

freeze = executable('freeze', 'freeze.c')
monotonic_ms = executable('monotonic-ms', 'monotonic_ms.c', dependencies: portable)

foreach name : ['lighting', 'playing', 'reloading', 'remembering', 'service', 'several', 'tapping']
  test(name, find_program(name + '.sh'),
    depends: [vitrine, loaders, freeze, monotonic_ms],
    env: test_env,
    protocol: 'tap',
    suite: ['daemon', 'threads'],
    timeout: 300,
  )
endforeach
