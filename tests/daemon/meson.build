test('judgement', executable('judgement', 'judgement.c', dependencies: [test_support, daemon]),
  env: test_env,
  protocol: 'tap',
  suite: 'daemon',
)

freeze = executable('freeze', 'freeze.c')

foreach name : ['playing', 'reloading', 'service', 'several']
  test(name, find_program(name + '.sh'),
    depends: [vitrine, loaders, freeze],
    env: test_env,
    protocol: 'tap',
    suite: ['daemon', 'threads'],
    timeout: 300,
  )
endforeach
