if not get_option('fuzz')
  subdir_done()
endif

# For each: how many inputs a test tries, and any further arguments for the linker.
foreach name, setup : {
  'control': [3000, []],
  'data': [10000, []],
  'formula': [30000, []],
  'ini': [15000, []],
  'replies': [1500, ['-Wl,--wrap=loader_call']],
  'rule': [100000, []],
}
  if name == 'data' and not has_data
    continue
  endif
  fuzzer = executable('fuzz-' + name, name + '.c',
    dependencies: [test_support, daemon, name == 'data' ? data_parts : []],
    link_args: ['-fsanitize=fuzzer', setup[1]],
  )
  test('fuzz ' + name, find_program('run'),
    args: [meson.project_build_root(), name, '-seed=1', '-runs=@0@'.format(setup[0])],
    depends: [fuzzer, vitrine, loaders],
    protocol: 'tap',
    suite: 'fuzz',
    timeout: 300,
  )
endforeach
