#pragma once

#include "web/http.h"

/* What answers each route of server.c. vitrine-web(8) describes the requests. */

typedef struct reply handler(const struct request *request);

/* page.c */
handler page_get;

/* daemon_requests.c */
handler status_get, command_post, screenshot_get;

/* media_requests.c */
handler media_get, media_delete, rename_post, undelete_post;

/* show_requests.c */
handler site_get, keys_get, show_get, show_put, check_post, versions_get, version_get;

/* picture_requests.c */
handler preview_post, thumbnail_get, effect_get;
