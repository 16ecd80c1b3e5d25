test_support = declare_dependency(
  link_with: static_library('support', files('flashes.c', 'pictures.c', 'stage.c', 'test.c'),
    include_directories: test_include,
    dependencies: [engine, dependency('cmocka')],
  ),
  include_directories: test_include,
  dependencies: [engine, dependency('cmocka')],
)

test_env = environment({
  'CMOCKA_MESSAGE_OUTPUT': 'TAP',
  'VITRINE_BUILD': meson.project_build_root(),
  # No test reaches the network by accident; those that fetch from their own servers unset it.
  'VITRINE_FETCH_SOCKET': '/nonexistent',
  'VITRINE_SOURCE': meson.project_source_root(),
})

add_test_setup('tap', exe_wrapper: find_program('run-tap'), is_default: true)
