if not libcurl.found()
  subdir_done()
endif

foreach name : ['parts', 'transfers']
  test('fetch-' + name, executable('fetch-' + name, name + '.c', dependencies: [test_support, fetch]),
    env: test_env,
    protocol: 'tap',
    suite: 'fetch',
    timeout: 120,
  )
endforeach

relay = executable('fetch-relay', 'relay.c', dependencies: fetch)
foreach name : ['once', 'following'] + (has_data ? ['data'] : [])
  test('fetch-' + name, find_program(name + '.sh'),
    depends: [vitrine, loaders, relay],
    env: test_env,
    protocol: 'tap',
    suite: 'fetch',
    timeout: 300,
  )
endforeach
