# The fakes stand in for libdrm and for display/devices.c, and intercept these calls.
wrapped = []
foreach name : ['__ioctl_time64', 'close', 'ioctl', 'mmap64', 'monotonic_ns', 'munmap', 'open64']
  wrapped += '-Wl,--wrap=' + name
endforeach

display_alone = declare_dependency(
  link_with: display_library,
  dependencies: [test_support, libdrm.partial_dependency(compile_args: true)],
)

fake_machine = declare_dependency(
  link_whole: static_library('fake', 'fake_drm.c', 'fake_memory.c', 'fake_system.c',
    dependencies: display_alone,
  ),
  link_args: wrapped,
  dependencies: display_alone,
)

foreach name : ['dimming', 'display', 'planes', 'several']
  test(name, executable(name, name + '.c', dependencies: fake_machine),
    env: test_env,
    protocol: 'tap',
    suite: ['display', 'threads'],
    timeout: 120,
  )
endforeach
test('timing', executable('timing', 'timing.c', dependencies: display_alone),
  env: test_env,
  protocol: 'tap',
  suite: 'display',
)
