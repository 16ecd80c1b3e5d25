if not has_web
  subdir_done()
endif

foreach name : ['access', 'media', 'show']
  test('web-' + name, find_program(name + '.sh'),
    depends: [vitrine, vitrine_web, loaders],
    env: test_env,
    protocol: 'tap',
    suite: name == 'show' ? 'web' : ['web', 'threads'],
    timeout: 300,
  )
endforeach

node = find_program('node', required: false)
if node.found()
  test('web-editing', node, args: files('editing.mjs'), protocol: 'tap', suite: 'web')
  test('web-browser', node,
    args: files('browser.mjs'),
    depends: [vitrine, vitrine_web, loaders],
    env: test_env,
    protocol: 'tap',
    suite: ['web', 'browser'],
    timeout: 600,
  )
endif
