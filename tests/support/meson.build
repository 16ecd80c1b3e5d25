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
  'VITRINE_SOURCE': meson.project_source_root(),
})

add_test_setup('tap', exe_wrapper: find_program('run-tap'), is_default: true)
