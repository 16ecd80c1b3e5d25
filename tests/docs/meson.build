test('docs', find_program('truth.sh'),
  depends: [vitrine, loaders],
  env: test_env,
  protocol: 'tap',
  suite: 'docs',
  timeout: 600,
)
