booth = declare_dependency(
  link_with: static_library('booth', files('booth.c', 'scripts.c'), dependencies: asset_fixture),
  link_args: '-Wl,--wrap=' + ',--wrap='.join(
    'build_release', 'build_start', 'catalog_listing', 'scene_create', 'scene_destroy',
  ),
  dependencies: asset_fixture,
)

foreach name : ['choosing', 'sync', 'timing']
  test(name, executable('test-' + name, files(name + '.c'), dependencies: booth),
    suite: ['player', 'threads'],
    depends: loaders,
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach
