#!/bin/sh
# Prints a C file that holds the built-in show.
set -eu
echo '#include <stddef.h>'
echo 'const unsigned char builtin_show[] = {'
od -An -v -tu1 "$1" | sed 's/[0-9][0-9]*/&,/g'
echo '};'
echo 'const size_t builtin_show_length = sizeof(builtin_show);'
