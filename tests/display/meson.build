# The fakes stand in for libdrm and for display/devices.c, and intercept these calls.
wrapped = []
foreach name : ['close', 'ioctl', 'mmap64', 'monotonic_ns', 'munmap', 'open64']
  wrapped += '-Wl,--wrap=' + name
endforeach

display_alone = declare_dependency(
  link_with: display_library,
  dependencies: [test_support, libdrm.partial_dependency(compile_args: true)],
)

test('display',
  executable('display', 'display.c', 'fake_drm.c', 'fake_system.c',
    link_args: wrapped,
    dependencies: display_alone,
  ),
  env: test_env,
  protocol: 'tap',
  suite: ['display', 'threads'],
  timeout: 120,
)
test('timing', executable('timing', 'timing.c', dependencies: display_alone),
  env: test_env,
  protocol: 'tap',
  suite: 'display',
)
