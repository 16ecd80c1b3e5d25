test('governor', executable('governor', 'governor.c', dependencies: [test_support, daemon]),
  env: test_env,
  protocol: 'tap',
  suite: 'quality',
  timeout: 120,
)
