#pragma once

#include "base/pool.h"
#include "base/time.h"
#include "motion/movement.h"
#include "pixel/palette.h"
#include "pixel/tile.h"
#include "scenes/look.h"

struct asset_deps;
struct data_config;
struct dmabuf_frame;
struct media_item;

/* Something to show, as the configuration describes it. Its config must outlive its scenes. */
struct source {
	const struct scene_class *class;
	const void *config; /* filled from the class's keys */
	struct look look;
	bool background_is_default; /* the file gives none */
};

enum scene_role {
	SCENE_ROLE_SLIDE,
	SCENE_ROLE_CAPTION, /* `text` beside another source; its canvas is the slide's */
	SCENE_ROLE_LAYER,
	SCENE_ROLE_TEXTURE,
};

/* Another layer of a scene's size group. */
struct scene_peer {
	const struct source *source;
	struct size size;
};

/* What a scene is made for. `deps` outlives the scene; the other pointers need not. */
struct scene_setup {
	struct size size;  /* of the scene's own canvas */
	struct size stage; /* what percentages refer to: the whole canvas, or the enclosing zone */
	enum scene_role role;
	int64_t duration_ns;           /* how long it is meant to play; 0 if there is no end */
	int64_t start_ns;              /* about the time of its first frame, if it joins midway */
	bool once;                     /* it is expected to give way at its length, and not to loop */
	bool is_preload;               /* it may never be shown, so is to hold little until it is */
	int most_height;               /* of a caption, from the edge that it lies at; 0 for no limit */
	const char *locale;            /* NULL for the system's */
	const char *audio;             /* `[system] audio`; optional */
	struct asset_deps *deps;       /* through which all media is loaded */
	const struct media_item *item; /* which of a collection's items; NULL for other sources */
	struct rect
		viewport; /* all that `draw` will ever be asked for, as on a wall; empty for any part */
	const struct scene_peer *peers;
	size_t peer_count;

	/* scene_create sets the rest. */
	const struct scene_class *class;
	const struct look *look;
	bool background_is_default;
	float pixel_scale; /* canvas pixels in a configured `1px`: below 1 under `resolution` */
};

/* How far a visitor has dragged the camera round a 3D scene. */
struct hand_turn {
	float yaw_degrees, pitch_degrees;
};

/* The moment to prepare for. Pixels depend on nothing else, and time may jump either way. */
struct scene_frame {
	int64_t time_ns; /* since the scene's own start */
	int64_t wall_ns; /* since the Unix epoch */
	bool wall_trusted;
	const char *connector; /* of the display, if known. Only sound depends on it */
	bool wait;             /* rendering offline: block for media rather than show what is at hand */
	struct rect viewport;  /* the part of the canvas that `draw` will be asked for */
	struct pool *pool;

	/* In a `morph` transition: the other slide, whose grid this one's is to lean toward. */
	struct morph_partner {
		const struct scene *scene;
		int64_t time_ns;
		float weight;
	} morph;
	struct reveal reveal; /* for text that comes or goes by letters or words */
	struct hand_turn turn;
};

/* What `prepare` found. It starts out saying: all of the canvas, translucent, always changing. */
struct scene_report {
	struct rect bounds; /* everything outside is clear, and `draw` is not asked for it */
	bool opaque;        /* every pixel inside the bounds is */
	struct rect damage; /* what may differ from the previous `prepare` */
	int64_t still_ns;   /* how long the picture stays as it is: 0 to TIME_NEVER */

	/* `draw` never reads its tile, so the tile may be the panel's own memory. */
	bool write_only;
	/* If it has pixels, they are the picture inside the bounds, and `draw` is not called. */
	struct surface surface;

	/*
	 * If it has a frame, that frame's `source` stretched over the class's own bounds, which are
	 * `area`, is the picture, and a plane may show it instead. Its pointer lasts until the next
	 * `prepare`. Filters do not pass it on.
	 */
	struct plane_offer {
		struct dmabuf_frame *frame;
		struct rect source, area;
		/* If it has pixels, such as a subtitle's, they go over the frame at this place. */
		struct surface cover;
		int cover_x, cover_y;
	} offer;
};

/* The first member of each class's own state. */
struct scene {
	/* Set by a class's `create` if it draws indices. The colours may change in `prepare`. */
	const struct palette *palette;
	/* Set by `create` if what it shows has a length of its own, after which it starts again. */
	int64_t length_ns;
	/* Set by `create` if it obeys the look's `deinterlace` itself, before scaling. */
	bool deinterlaces;
	/*
	 * Set by `create` if `size` may be made smaller between frames, keeping its shape: `prepare`
	 * then gives the same picture with fewer pixels. Text and pictures never set it.
	 */
	bool scalable;
	/* Set by `create` if it has also set `background`, in place of the look's. */
	bool chooses_background;
	/* Set by `create` if it has nothing to show, so that its background and border go too. */
	bool is_empty;

	/* scene_create and scene_prepare keep the rest. */
	const struct scene_class *class;
	const void *config;
	struct size size, full_size; /* they differ only while a scalable scene is drawn smaller */
	uint64_t serial;             /* never the same for two scenes */
	struct scene_report report;  /* the class's latest */
	uint32_t background;
	struct scene_report shown; /* the same, with the background under it */
	struct scene *inner;       /* if this scene is a filter, what it filters */
};

/* A file, folder or glob whose items are each shown in their own right. */
struct items {
	const char *path; /* NULL for none */
	bool is_clip;     /* it is one video, which a slide's own duration may cut */
	bool shuffle, newest_first;
	bool dated;  /* names say on which days files play */
	bool paired; /* two pictures of the other shape than the area's share it */
};

/* The data that a source shows. */
struct scene_rows {
	const struct data_config *data; /* a part of its config */
	bool needed;                    /* it is skipped while that has no rows */
};

struct scene_class {
	const char *key;    /* the key that selects it, such as `image` */
	const char *choice; /* NULL, or the value of that key that selects it, such as `tunnel` */
	const char *summary;

	size_t config_size;
	const struct key_group *keys; /* include the selecting key, unless there is a `choice` */
	/* Optional: refuses a combination of values, and names the key whose line to blame. */
	bool (*validate)(const void *config, const char **key, struct error *error);
	/* Optional: makes the source a collection. */
	struct items (*items)(const void *config);
	/* Optional: for a source that has data of its own. */
	struct scene_rows (*rows)(const void *config);
	/* Optional: the rows above or below it on a slide, if a caption must keep to them. */
	int (*caption_room)(struct size slide);
	/*
	 * Optional: whether it keeps inside the look's box by itself, so that a shadow may reach out.
	 */
	bool (*pads_itself)(const void *config);
	/* Optional: a name, or NULL. Layers of this class that have the same are its peers. */
	const char *(*size_group)(const void *config);
	/* Its slide lasts for at least a scene's length, so that all of its pages show. */
	bool has_pages;

	/* Loads media and builds tables. It may block, so it never runs on a frame's thread. */
	struct scene *(*create)(const void *config, const struct scene_setup *setup,
	                        struct error *error);
	void (*destroy)(struct scene *scene);

	/* Once for each frame. It neither allocates nor, unless the frame says `wait`, blocks. */
	void (*prepare)(struct scene *scene, const struct scene_frame *frame,
	                struct scene_report *report);
	/*
	 * Sets every pixel of the tile, which lies inside the bounds and the viewport. It runs on
	 * several threads at once and changes no state, and a pixel's value never depends on the
	 * tile that it was asked for in.
	 */
	void (*draw)(const struct scene *scene, const struct tile *tile);
	/*
	 * Optional: called in place of `draw` if the scene has a palette. It then covers its canvas,
	 * background included. Scenes without it are mapped to 256 colours after drawing.
	 */
	void (*draw_indices)(const struct scene *scene, const struct index_tile *tile);

	/*
	 * For a class that makes plane offers; call it after `prepare`. While `on_plane`, the scene
	 * stops fetching pixels and must not be drawn. Going back, for a transition or a screenshot or
	 * after a refusal, waits a few milliseconds for them. A scene that is never told stays
	 * drawable.
	 */
	void (*set_on_plane)(struct scene *scene, bool on_plane);

	/* Optional: set by effects that can be stated as a grid, and can therefore morph. */
	const struct grid_effect *grid;
	bool turns_by_hand; /* it heeds a frame's `turn` */
};

/* Makes the source's scene, with its look applied. It may block. */
struct scene *scene_create(const struct source *source, const struct scene_setup *setup,
                           struct error *error);
void scene_destroy(struct scene *scene);

const struct scene_report *scene_prepare(struct scene *scene, const struct scene_frame *frame);

/* Sets every pixel of a tile inside the viewport last prepared. */
void scene_draw(const struct scene *scene, const struct tile *tile);
/* The same, for a scene that has a palette. */
void scene_draw_indices(const struct scene *scene, const struct index_tile *tile);
/* The same pixels, to read: the scene's own where it holds them, else drawn in `scratch`. */
struct surface scene_fetch(const struct scene *scene, struct rect area, struct scratch *scratch);

/* What lies under all of a scene's filters. */
const struct scene *scene_core(const struct scene *scene);

/* Draws `area` of the canvas onto a surface of that size, on the pool's threads. */
void scene_render(const struct scene *scene, struct rect area, const struct surface *surface,
                  struct pool *pool);

/* Fills `samples` with rows of the scene at several times. Returns whether it is a still. */
bool scene_sample(struct scene *scene, const struct surface *samples, struct pool *pool);

/*
 * For a class's `create` under `colors = 256`: the palette that the look asks for, given the
 * scene's colours and lighting. The background is added to them. Release it with free().
 */
struct palette *scene_create_palette(const struct scene_setup *setup, const struct swatch *swatches,
                                     size_t swatch_count, struct lighting lighting,
                                     struct error *error);
