foreach name : ['sampling', 'palette']
  test('pixel ' + name,
    executable(name, name + '.c', dependencies: test_support),
    depends: loaders,
    env: test_env,
    protocol: 'tap',
    suite: 'pixel',
    timeout: 300,
  )
endforeach
