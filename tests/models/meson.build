foreach name : [
  'consistency',
  'files',
  'gltf',
  'pbr',
  'placement',
  'simplify',
  'solids',
  'surfaces',
  'threemf',
]
  test('models ' + name,
    executable(name, name + '.c',
      dependencies: [test_support, name == 'threemf' ? [dependency('minizip'), dependency('zlib')] : []],
    ),
    depends: loaders,
    env: test_env,
    protocol: 'tap',
    suite: 'models',
    timeout: 300,
  )
endforeach
