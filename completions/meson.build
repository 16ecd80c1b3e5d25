install_data('vitrine.bash',
  rename: 'vitrine',
  install_dir: get_option('datadir') / 'bash-completion/completions',
)
install_data('vitrine.zsh',
  rename: '_vitrine',
  install_dir: get_option('datadir') / 'zsh/site-functions',
)
