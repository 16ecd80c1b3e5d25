foreach name : ['commands', 'completions', 'manual', 'walls']
  test(name, find_program(name + '.sh'),
    depends: [vitrine, loaders],
    env: test_env,
    protocol: 'tap',
    suite: 'cli',
    timeout: 600,
  )
endforeach
