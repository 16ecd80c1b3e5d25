project('vitrine', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'optimization=3', 'debug=false'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  # Pixels must not depend on whether the compiler fuses a multiply and an add.
  '-ffp-contract=off',
  # Nothing reads errno or the exception flags after arithmetic; loops vectorise without them.
  '-fno-math-errno',
  '-fno-trapping-math',
  '-Wshadow',
  '-Wvla',
  '-Wformat=2',
  '-Wundef',
  '-Wstrict-prototypes',
  '-Wmissing-prototypes',
  '-Wno-missing-field-initializers',
  language: 'c',
)

if get_option('fuzz')
  # All that libFuzzer needs, without the tracing that would make the other tests crawl.
  add_project_arguments('-fsanitize-coverage=inline-8bit-counters,pc-table', language: 'c')
endif

prefix = get_option('prefix')
bindir = prefix / get_option('bindir')
libexecdir = prefix / get_option('libexecdir') / 'vitrine'
datadir = prefix / get_option('datadir') / 'vitrine'
# A plain `meson install` should put the show where the manual says it is, not in /usr/local/etc.
sysconfdir = (prefix == '/usr/local' ? '/' : prefix) / get_option('sysconfdir') / 'vitrine'

subdir('src')
if not get_option('kernels_only')
  # Here, so that they are built at the top of the build folder.
  vitrine = executable('vitrine', cli_sources, dependencies: daemon, install: true)
  if mosquitto.found()
    vitrine_mqtt = executable('vitrine-mqtt', mqtt_main, dependencies: mqtt, install: true)
  endif
  if has_web
    vitrine_web = executable('vitrine-web', web_main, dependencies: web, install: true)
  endif
  subdir('completions')
  subdir('docs/man')
  subdir('etc')
  subdir('systemd')
endif
if get_option('tests')
  subdir('tests')
endif
