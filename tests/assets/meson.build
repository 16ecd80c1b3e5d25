asset_fixture = declare_dependency(
  link_with: static_library('fixture', files('fixture.c', 'stalling_mount.c'), dependencies: test_support),
  dependencies: test_support,
)

foreach name, suites : {
  'budget': [],
  'confinement': [],
  'corpus': [],
  'formats': [],
  'loaders': ['threads'],
  'names': [],
  'pictures': [],
  'reuse': [],
  'stalls': [],
  'watching': ['threads'],
}
  test(name,
    executable('test-' + name, files(name + '.c'),
      dependencies: [asset_fixture, name == 'confinement' ? loader_support : []],
      link_args: name == 'watching' ? ['-Wl,--wrap=stamp_of'] : [],
    ),
    suite: ['assets'] + suites,
    depends: loaders,
    env: test_env,
    protocol: 'tap',
    timeout: 180,
  )
endforeach
