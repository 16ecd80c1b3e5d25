#pragma once

#include <curl/curl.h>

#include "base/error.h"

#define HEADER_FILE_MAX_BYTES 16384

/* Appends "NAME: VALUE", unless the value is empty. The caller frees the list, whatever happens. */
bool headers_add(struct curl_slist **list, const char *name, const char *value,
                 struct error *error);
/* Appends each "Name: value" line of a file. The error never quotes one. */
bool headers_add_file(struct curl_slist **list, const char *path, struct error *error);
