foreach name : ['language', 'keyframes', 'objects', 'effect', 'text']
  test('motion ' + name, executable('motion-' + name, name + '.c', dependencies: test_support),
    depends: loaders,
    env: test_env,
    protocol: 'tap',
    suite: 'motion',
  )
endforeach
