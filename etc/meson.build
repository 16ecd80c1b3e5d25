install_data('vitrine.ini', install_dir: datadir)
install_subdir('examples', install_dir: datadir)
meson.add_install_script('install-config', files('vitrine.ini'), sysconfdir)
