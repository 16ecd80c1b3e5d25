foreach name : ['foundations', 'jobs']
  test('base ' + name,
    executable(name, name + '.c', dependencies: test_support),
    depends: loaders,
    env: test_env,
    protocol: 'tap',
    suite: ['base', 'threads'],
    timeout: 300,
  )
endforeach
