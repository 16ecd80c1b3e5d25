libdrm = dependency('libdrm', version: '>= 2.4.114')
libudev = dependency('libudev')

display_library = static_library('display',
  files(
    'assign.c',
    'backlight.c',
    'capabilities.c',
    'cec.c',
    'console.c',
    'devices.c',
    'display.c',
    'fbdev.c',
    'headless.c',
    'hotplug.c',
    'kms.c',
    'kms_atomic.c',
    'kms_buffer.c',
    'kms_card.c',
    'kms_gamma.c',
    'kms_legacy.c',
    'kms_plane.c',
    'kms_stack.c',
    'mode.c',
    'pacer.c',
    'panel_scan.c',
  ),
  dependencies: [portable, libdrm, libudev],
)
display = declare_dependency(link_with: display_library, dependencies: [engine, libdrm, libudev])
