foreach name : ['consistency', 'files', 'gltf', 'pbr', 'placement', 'simplify', 'solids', 'surfaces']
  test('models ' + name,
    executable(name, name + '.c', dependencies: test_support),
    depends: loaders,
    env: test_env,
    protocol: 'tap',
    suite: 'models',
    timeout: 300,
  )
endforeach
