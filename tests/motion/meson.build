foreach name : ['language', 'keyframes', 'objects', 'effect']
  test('motion ' + name, executable(name, name + '.c', dependencies: test_support),
    depends: loaders,
    env: test_env,
    protocol: 'tap',
    suite: 'motion',
  )
endforeach
