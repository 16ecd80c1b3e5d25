scdoc = find_program('scdoc', native: true)
make_page = files('make-page')

# vitrine.ini(5) is these chapters, joined.
ini_manual_chapters = files(
  'vitrine.ini.5/10-file.scd',
  'vitrine.ini.5/20-sections.scd',
  'vitrine.ini.5/25-display.scd',
  'vitrine.ini.5/27-walls.scd',
  'vitrine.ini.5/30-effects.scd',
  'vitrine.ini.5/40-content.scd',
  'vitrine.ini.5/45-video.scd',
  'vitrine.ini.5/50-3d.scd',
  'vitrine.ini.5/55-motion.scd',
  'vitrine.ini.5/60-buttons.scd',
  'vitrine.ini.5/65-music.scd',
  'vitrine.ini.5/70-addresses.scd',
  'vitrine.ini.5/75-data.scd',
  'vitrine.ini.5/80-tables.scd',
  'vitrine.ini.5/90-end.scd',
)

pages = {'vitrine.1': files('vitrine.1.scd'), 'vitrine.ini.5': ini_manual_chapters}
if libcurl.found()
  pages += {'vitrine-fetch.8': files('vitrine-fetch.8.scd')}
endif
if has_web
  pages += {'vitrine-web.8': files('vitrine-web.8.scd')}
endif
if mosquitto.found()
  pages += {'vitrine-mqtt.8': files('vitrine-mqtt.8.scd')}
endif

foreach page, chapters : pages
  custom_target(page,
    input: chapters,
    output: page,
    command: [make_page, scdoc, '@INPUT@'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man' + page.split('.')[-1],
  )
endforeach
