#!/bin/sh
# Prints a C file that holds the files named, as web/page.h declares them.
set -eu
echo '#include "web/page.h"'
echo 'const struct page_file page_files[] = {'
for file; do
	echo "{\"${file##*/}\", (const unsigned char[]){"
	od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
	echo "}, $(wc -c <"$file")},"
done
echo '{0}};'
