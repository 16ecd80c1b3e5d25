mosquitto = dependency('libmosquitto', version: '>= 2.0', required: get_option('mqtt'))
if not mosquitto.found()
  subdir_done()
endif

mqtt_deps = [daemon, mosquitto]
mqtt = declare_dependency(
  link_with: static_library('mqtt',
    files(
      'bridge.c',
      'broker.c',
      'connect.c',
      'daemon_call.c',
      'discovery.c',
      'publisher.c',
      'request.c',
      'settings.c',
      'topics.c',
      'watcher.c',
    ),
    dependencies: mqtt_deps,
  ),
  dependencies: mqtt_deps,
)
mqtt_main = files('main.c')
