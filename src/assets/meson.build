engine_sources += files(
  'assets.c',
  'catalog.c',
  'claim.c',
  'feed.c',
  'listing.c',
  'loader.c',
  'picture.c',
  'scan.c',
  'skipped.c',
  'stamp.c',
  'thread.c',
  'watch.c',
)
