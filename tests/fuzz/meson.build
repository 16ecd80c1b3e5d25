if not get_option('fuzz')
  subdir_done()
endif

# For each: how many inputs a test tries, and what it needs beyond the daemon's parts.
fuzz_targets = {
  'control': {'runs': 3000},
  'formula': {'runs': 30000},
  'gltf': {'runs': 3000, 'parts': model_parts},
  'ini': {'runs': 4000},
  'replies': {'runs': 1500, 'sources': files('../../src/cli/offline_render.c'), 'wraps': 'loader_call'},
  'rule': {'runs': 50000},
}
if has_data
  fuzz_targets += {'data': {'runs': 10000, 'parts': data_parts}}
endif
if libcurl.found()
  fuzz_targets += {'fetch': {'runs': 2000, 'parts': fetch, 'wraps': 'curl_easy_perform'}}
endif
if mosquitto.found()
  fuzz_targets += {'mqtt': {'runs': 10000, 'parts': mqtt}}
endif
if has_web
  fuzz_targets += {'web': {'runs': 2000, 'parts': web, 'wraps': 'subprocess_run'}}
endif

foreach name, target : fuzz_targets
  fuzzer = executable('fuzz-' + name, name + '.c', target.get('sources', []),
    dependencies: [test_support, daemon, target.get('parts', [])],
    link_args: ['-fsanitize=fuzzer'] + ('wraps' in target ? ['-Wl,--wrap=' + target['wraps']] : []),
  )
  test('fuzz ' + name, find_program('run'),
    args: [meson.project_build_root(), name, '-seed=1', '-runs=@0@'.format(target['runs'])],
    depends: [fuzzer, vitrine, loaders],
    protocol: 'tap',
    suite: 'fuzz',
    timeout: 300,
  )
endforeach
