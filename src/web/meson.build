web_deps = [
  dependency('gnutls', required: get_option('web')),
  dependency('libjpeg', required: get_option('web')),
  dependency('libmicrohttpd', version: '>= 0.9.75', required: get_option('web')),
  dependency('libsodium', required: get_option('web')),
]
has_web = true
foreach each : web_deps
  has_web = has_web and each.found()
endforeach
if not has_web
  subdir_done()
endif

web_sources = files(
  'certificate.c',
  'daemon_requests.c',
  'draft.c',
  'http.c',
  'invitation.c',
  'jpeg.c',
  'listener.c',
  'login.c',
  'media_path.c',
  'media_requests.c',
  'origin.c',
  'page.c',
  'password.c',
  'picture_cache.c',
  'picture_requests.c',
  'server.c',
  'show_check.c',
  'show_file.c',
  'show_requests.c',
  'subprocess.c',
  'trash.c',
  'upload.c',
  'versions.c',
)
web_sources += custom_target('page_files.c',
  input: files(
    'page/api.js',
    'page/csv.js',
    'page/dom.js',
    'page/encoding.js',
    'page/fields.js',
    'page/icon.svg',
    'page/icons.js',
    'page/index.html',
    'page/ini.js',
    'page/main.js',
    'page/media.js',
    'page/names.js',
    'page/now.js',
    'page/pictures.js',
    'page/preview.js',
    'page/problems.js',
    'page/section-form.js',
    'page/show-file.js',
    'page/show.js',
    'page/slides.js',
    'page/source-editor.js',
    'page/style.css',
    'page/uploads.js',
    'page/words.js',
  ),
  output: 'page_files.c',
  command: [embed, 'page_files', '@INPUT@'],
  capture: true,
)

web = declare_dependency(
  link_with: static_library('web', web_sources, dependencies: [daemon, web_deps]),
  dependencies: [daemon, web_deps],
)
web_main = files('main.c')
