# Everything else is built with or without data, and finds out by looking for this program.
data_deps = [
  cc.find_library('csv', has_headers: 'csv.h', required: get_option('data')),
  cc.find_library('jq', has_headers: 'jq.h', required: get_option('data')),
]
foreach name : ['glib-2.0', 'icu-i18n', 'libical', 'libxml-2.0']
  data_deps += dependency(name, required: get_option('data'), include_type: 'system')
endforeach
has_data = true
foreach library : data_deps
  has_data = has_data and library.found()
endforeach
if not has_data
  subdir_done()
endif

data_parts = declare_dependency(
  link_with: static_library('data',
    files(
      'calendar.c',
      'csv.c',
      'draft.c',
      'feed.c',
      'formats.c',
      'html.c',
      'json.c',
      'recurrence.c',
      'weather.c',
      'zones.c',
    ),
    dependencies: [loader_support, data_deps],
  ),
  dependencies: [loader_support, data_deps],
)
loaders += executable('vitrine-load-data', 'main.c',
  dependencies: data_parts,
  install: true,
  install_dir: libexecdir,
)
