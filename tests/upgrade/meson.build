test('upgrade', find_program('released.sh'),
  depends: [vitrine, loaders] + (mosquitto.found() ? [vitrine_mqtt] : []),
  env: test_env,
  protocol: 'tap',
  suite: 'upgrade',
  timeout: 600,
)
