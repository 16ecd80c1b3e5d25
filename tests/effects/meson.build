foreach name : ['independence', 'formulas', 'quality', 'feedback', 'looks', 'textures']
  test('effects ' + name,
    executable(name, name + '.c', dependencies: test_support),
    depends: loaders,
    env: test_env,
    protocol: 'tap',
    suite: name in ['independence', 'feedback'] ? ['effects', 'threads'] : 'effects',
    timeout: 300,
  )
endforeach
