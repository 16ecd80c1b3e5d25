test('preview', find_program('window.sh'),
  depends: [vitrine, preview, loaders],
  env: test_env,
  protocol: 'tap',
  suite: 'preview',
  timeout: 300,
)
