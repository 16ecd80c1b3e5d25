test('doctor-machine',
  executable('doctor-machine', 'doctor_machine.c', doctor_machine_sources,
    dependencies: [asset_fixture, daemon],
  ),
  env: test_env,
  protocol: 'tap',
  suite: 'system',
)

test('system', find_program('system.sh'),
  depends: [vitrine, loaders],
  env: test_env,
  protocol: 'tap',
  suite: 'system',
  timeout: 120,
)
