foreach name : ['independence', 'formulas', 'quality', 'feedback', 'looks', 'calm', 'patterns', 'textures']
  test('effects ' + name,
    executable(name, name + '.c',
      c_args: ['-DHAS_VIDEO=@0@'.format(has_video.to_int()), '-DHAS_DATA=@0@'.format(has_data.to_int())],
      dependencies: test_support,
    ),
    depends: loaders,
    env: test_env,
    protocol: 'tap',
    suite: name == 'independence' ? ['effects', 'threads'] : 'effects',
    timeout: 300,
  )
endforeach
