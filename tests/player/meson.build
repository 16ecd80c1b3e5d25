player_fixture = declare_dependency(
  link_with: static_library('player_fixture', files('player_fixture.c', 'scripts.c'),
    dependencies: asset_fixture,
  ),
  link_args: '-Wl,--wrap=' + ',--wrap='.join(
    'build_release', 'build_start', 'collection_listing', 'loader_pool_call', 'scene_create',
    'scene_destroy',
  ),
  dependencies: asset_fixture,
)

foreach name : ['choosing', 'menus', 'resuming', 'standby', 'sync', 'timing']
  test(name, executable('test-' + name, files(name + '.c'), dependencies: player_fixture),
    suite: ['player', 'threads'],
    depends: loaders,
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach
