test('fleet-recipes', find_program('recipes.sh'),
  depends: [vitrine, loaders],
  env: test_env,
  protocol: 'tap',
  suite: 'mqtt',
  timeout: 300,
)

if not mosquitto.found()
  subdir_done()
endif

test('mqtt-parts', executable('mqtt-parts', 'parts.c', dependencies: [test_support, mqtt]),
  env: test_env,
  protocol: 'tap',
  suite: 'mqtt',
)

foreach name : ['bridging', 'connecting']
  test('mqtt-' + name, find_program(name + '.sh'),
    depends: [vitrine, vitrine_mqtt, loaders],
    env: test_env,
    protocol: 'tap',
    suite: 'mqtt',
    timeout: 300,
  )
endforeach
