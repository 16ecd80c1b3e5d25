# systemd and udev look under both /usr/lib and /usr/local/lib, and under no other prefix.
unit_dir = prefix / 'lib/systemd/system'

foreach unit : ['vitrine.service', 'vitrine-usb@.service']
  configure_file(
    input: unit + '.in',
    output: unit,
    configuration: {'bindir': bindir, 'libexecdir': libexecdir},
    install_dir: unit_dir,
  )
endforeach

install_data('vitrine-console.service', 'vitrine-usb@.path', install_dir: unit_dir)
install_data('getty.conf', rename: 'vitrine.conf', install_dir: unit_dir / 'getty@tty1.service.d')
install_data('usb-stick', install_dir: libexecdir, install_mode: 'rwxr-xr-x')
install_data('70-vitrine-backlight.rules', '70-vitrine-usb.rules',
  install_dir: prefix / 'lib/udev/rules.d',
)
install_data('sysusers.conf', rename: 'vitrine.conf', install_dir: prefix / 'lib/sysusers.d')
install_data('tmpfiles.conf', rename: 'vitrine.conf', install_dir: prefix / 'lib/tmpfiles.d')

if libcurl.found()
  configure_file(
    input: 'vitrine-fetch.service.in',
    output: 'vitrine-fetch.service',
    configuration: {'libexecdir': libexecdir},
    install_dir: unit_dir,
  )
  install_data('vitrine-fetch.socket', install_dir: unit_dir)
  configure_file(
    input: 'vitrine-fetch.tmpfiles.conf.in',
    output: 'vitrine-fetch.conf',
    configuration: {'sysconfdir': sysconfdir},
    install_dir: prefix / 'lib/tmpfiles.d',
  )
  install_data('vitrine-fetch.sysusers.conf',
    rename: 'vitrine-fetch.conf',
    install_dir: prefix / 'lib/sysusers.d',
  )
endif

if mosquitto.found()
  configure_file(
    input: 'vitrine-mqtt.service.in',
    output: 'vitrine-mqtt.service',
    configuration: {'bindir': bindir, 'sysconfdir': sysconfdir},
    install_dir: unit_dir,
  )
  configure_file(
    input: 'vitrine-mqtt.tmpfiles.conf.in',
    output: 'vitrine-mqtt.conf',
    configuration: {'sysconfdir': sysconfdir},
    install_dir: prefix / 'lib/tmpfiles.d',
  )
  install_data('vitrine-mqtt.sysusers.conf',
    rename: 'vitrine-mqtt.conf',
    install_dir: prefix / 'lib/sysusers.d',
  )
endif

if has_web
  configure_file(
    input: 'vitrine-web.service.in',
    output: 'vitrine-web.service',
    configuration: {'bindir': bindir, 'libexecdir': libexecdir, 'sysconfdir': sysconfdir},
    install_dir: unit_dir,
  )
  configure_file(
    input: 'vitrine-web.tmpfiles.conf.in',
    output: 'vitrine-web.conf',
    configuration: {'sysconfdir': sysconfdir},
    install_dir: prefix / 'lib/tmpfiles.d',
  )
  install_data('vitrine-web.sysusers.conf',
    rename: 'vitrine-web.conf',
    install_dir: prefix / 'lib/sysusers.d',
  )
  install_data('take-password', install_dir: libexecdir, install_mode: 'rwxr-xr-x')
endif
