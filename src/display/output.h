#pragma once

#include "base/region.h"
#include "display/panel.h"
#include "pixel/planes.h"

/* The levels sent over HDMI. Pictures are always drawn from 0 to 255. */
enum rgb_range {
	RGB_RANGE_AUTO,
	RGB_RANGE_FULL,
	RGB_RANGE_LIMITED,
};

struct output_buffer {
	struct target target;
	struct region damage;   /* what has changed since it was last drawn */
	struct target underlay; /* once `struct planes` without a video have been accepted */
};

enum commit_kind {
	COMMIT_FLIP,    /* show the buffer at the next vertical blank */
	COMMIT_MODESET, /* light the panel, whatever state it is in, with the buffer */
	COMMIT_OFF,
};

struct commit {
	enum commit_kind kind;
	int buffer;
	enum rgb_range rgb_range;
	const struct planes *planes; /* as just tried; NULL for the buffer alone */
	int dimming;                 /* 0 unless the output has gamma */
};

struct flip {
	uint32_t sequence;
	int64_t time_ns;
};

/* An open panel: the first member of each backend's own state. */
struct output {
	const struct output_backend *backend;
	const char *method; /* `atomic`, `legacy`, `fbdev` or `headless` */
	struct mode mode;
	bool has_gamma;
	int buffer_count;
	struct output_buffer buffers[2];
	int event_fds[2];  /* either may report a pending flip */
	bool flip_pending; /* set by `commit` if an event will follow */
};

struct output_backend {
	/* Returns 0 or an errno value. */
	int (*commit)(struct output *output, const struct commit *commit);
	/* Only while a flip is pending. It never waits. */
	bool (*read_flip)(struct output *output, struct flip *flip);
	void (*close)(struct output *output);
	/* Optional: finds out whether a commit with planes would succeed. 0 or an errno value. */
	int (*try_planes)(struct output *output, const struct commit *commit);
};

/*
 * Takes the first of the panel's modes that the driver accepts. A lack of memory may pass, so it
 * is a reason to go on to a smaller mode only with `may_shrink`.
 */
struct output *kms_open(const struct panel *panel, bool may_shrink, struct error *error);

/* The caller frees the panel's modes. */
bool fbdev_read_panel(const struct device *device, struct panel *panel, struct error *error);
struct output *fbdev_open(const struct panel *panel, struct error *error);

struct output *headless_open(const struct panel *panel, struct error *error);
