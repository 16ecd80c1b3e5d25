foreach name : ['mappers', 'meshes', 'rasteriser', 'transforms']
  test('geometry ' + name,
    executable(name, name + '.c', dependencies: test_support),
    env: test_env,
    protocol: 'tap',
    suite: name == 'mappers' ? ['geometry', 'threads'] : 'geometry',
    timeout: 300,
  )
endforeach
