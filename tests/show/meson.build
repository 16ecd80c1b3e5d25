foreach name : ['displays', 'file', 'rules']
  test(name,
    executable('test-' + name, files(name + '.c'),
      dependencies: asset_fixture,
      link_args: name == 'displays' ? ['-Wl,--wrap=gethostname'] : [],
    ),
    suite: 'show',
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach
