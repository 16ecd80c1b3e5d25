foreach name : ['compositor', 'movement', 'reduce', 'store', 'transitions']
  test('compose ' + name,
    executable(name, name + '.c', dependencies: test_support),
    depends: loaders,
    env: test_env,
    protocol: 'tap',
    suite: ['compose', 'threads'],
    timeout: 300,
  )
endforeach
