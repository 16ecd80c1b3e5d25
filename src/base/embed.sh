#!/bin/sh
# embed.sh NAME FILE...
# Prints a C file that holds the files in an array of that name, as embedded.h describes.
set -eu

echo '#include "base/embedded.h"'
echo "const struct embedded_file $1[] = {"
shift
for file; do
	echo "{\"${file##*/}\", (const char *)(const unsigned char[]){"
	od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
	echo "0}, $(wc -c <"$file")},"
done
echo '{0}};'
