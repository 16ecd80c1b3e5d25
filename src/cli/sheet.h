#pragma once

#include "cli/offline_render.h"

#define SHEET_MAX_PICTURES 400

/* A contact sheet: small pictures in rows, each with a label. */
struct sheet {
	struct surface surface;
	struct size picture;
	int columns;
	int count; /* so far */
};

/* With room for `count` pictures of that size. */
bool sheet_init(struct sheet *sheet, struct size picture, int count, struct error *error);
void sheet_finish(struct sheet *sheet);

/* Adds the picture that the render drew last. */
bool sheet_add(struct sheet *sheet, const struct offline_render *render, const char *label,
               struct error *error);
