foreach name : ['mappers']
  test('warp ' + name,
    executable(name, name + '.c', dependencies: test_support),
    depends: loaders,
    env: test_env,
    protocol: 'tap',
    suite: 'warp',
    timeout: 300,
  )
endforeach
