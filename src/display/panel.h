#pragma once

#include "display/devices.h"
#include "display/mode.h"
#include "pixel/target.h"

#define PANEL_NAME_BYTES 32

enum output_kind {
	OUTPUT_AUTO, /* only in a request */
	OUTPUT_KMS,
	OUTPUT_FBDEV,
	OUTPUT_HEADLESS,
};

/* Indexed by kind, and NULL-terminated. */
extern const char *const output_kind_names[];

enum connection {
	CONNECTION_NONE,
	CONNECTION_UNKNOWN, /* composite video, for one, cannot tell */
	CONNECTION_PRESENT,
};

/* What tells one place to show pictures from another. */
struct panel_identity {
	enum output_kind kind;
	char name[PANEL_NAME_BYTES]; /* such as `HDMI-A-1` or `fb0` */
	char driver[PANEL_NAME_BYTES];
	struct device device;
	uint32_t connector_id;
	enum rotation orientation; /* the turn that makes a picture upright, if the panel knows */
};

/* Whether both are the same place, though perhaps from different scans. */
bool panel_identity_equal(const struct panel_identity *a, const struct panel_identity *b);

/* A connector or a framebuffer, as a scan found it. */
struct panel {
	struct panel_identity identity;
	enum connection connection;
	bool provisional;        /* the firmware's framebuffer, which a real driver will replace */
	bool lacks_edid;         /* of a type that ought to have one */
	bool link_failed;        /* the kernel asks for the mode to be set again */
	struct kms_card *card;   /* borrowed from the scan */
	struct size millimetres; /* zero if unknown */
	int mode_count;
	struct mode *modes;
};
