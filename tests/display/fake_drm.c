/* libdrm. As in the kernel, the legacy calls work on the same properties as atomic commits. */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/time.h"
#include "fake_memory.h"

/* Object ids: each kind has one for each connector, and the planes end with shared ones. */
enum {
	CONNECTOR = 10,
	WRITEBACK = CONNECTOR + FAKE_CONNECTORS,
	ENCODER = 20,
	CRTC = 30,
	PLANE = 40,
	CURSOR = PLANE + FAKE_CONNECTORS,
	OVERLAY,
	OBJECTS,
};

enum property {
	CRTC_ID = 1,
	EDID,
	DPMS,
	ORIENTATION,
	LINK_STATUS,
	RGB_RANGE,
	MODE_ID,
	ACTIVE,
	GAMMA_LUT, /* its value here is how far white is below full */
	GAMMA_LUT_SIZE,
	TYPE,
	FB_ID,
	SRC_X,
	SRC_Y,
	SRC_W,
	SRC_H,
	CRTC_X,
	CRTC_Y,
	CRTC_W,
	CRTC_H,
	DAMAGE,
	ZPOS,
	IN_FORMATS,
	ENCODING,
	RANGE,
	PROPERTIES,
};

static const char *const property_names[PROPERTIES] = {
	"",
	"CRTC_ID",
	"EDID",
	"DPMS",
	"panel orientation",
	"link-status",
	"Broadcast RGB",
	"MODE_ID",
	"ACTIVE",
	"GAMMA_LUT",
	"GAMMA_LUT_SIZE",
	"type",
	"FB_ID",
	"SRC_X",
	"SRC_Y",
	"SRC_W",
	"SRC_H",
	"CRTC_X",
	"CRTC_Y",
	"CRTC_W",
	"CRTC_H",
	"FB_DAMAGE_CLIPS",
	"zpos",
	"IN_FORMATS",
	"COLOR_ENCODING",
	"COLOR_RANGE",
};

static struct drm_mode_property_enum choices[PROPERTIES][3] = {
	[RGB_RANGE] = {{0, "Automatic"}, {1, "Full"}, {2, "Limited 16:235"}},
	[ENCODING] = {{0, "ITU-R BT.601 YCbCr"}, {1, "ITU-R BT.709 YCbCr"}},
	[RANGE] = {{0, "YCbCr limited range"}, {1, "YCbCr full range"}},
};

struct state {
	uint64_t values[OBJECTS][PROPERTIES];
	struct size modes[FAKE_CONNECTORS];
};

struct _drmModeAtomicReq {
	int count;
	struct {
		uint32_t object, property;
		uint64_t value;
	} items[64];
};

static struct card {
	int master_fd;
	bool is_open[1024];
	struct state state;
	struct fake_monitor probed[FAKE_CONNECTORS];

	struct flip_state {
		bool pending, event_waiting;
		struct state before;
		void *data;
	} flips[FAKE_CONNECTORS]; /* of each CRTC */
} card;

/* Beside a gamma table, a request has one blob at most. Each output has its own thread. */
static _Thread_local uint16_t table_white;
static _Thread_local struct {
	uint8_t bytes[sizeof(struct drm_mode_rect) * 16];
	size_t size;
} blob;

int refuse(int code)
{
	errno = code;
	return -code;
}

bool is_doomed_call(void)
{
	LOCKED;
	bool doomed = ++fake.calls == fake.doomed_call;
	if (doomed)
		errno = ENOMEM;
	return doomed;
}

void *new_reply(size_t size)
{
	void *reply = calloc(1, size + 1024);
	if (!reply)
		abort();
	return reply;
}

static uint32_t *ids_after(void *reply, size_t size, int at, uint32_t first, int count)
{
	uint32_t *ids = (uint32_t *)((char *)reply + size) + at;
	for (int i = 0; i < count; i++)
		ids[i] = first + (uint32_t)i;
	return ids;
}

static drmModeModeInfo timings_of(struct size size, bool preferred, bool at_50_hertz)
{
	return (drmModeModeInfo){
		.clock = 148500,
		.hdisplay = (uint16_t)size.width,
		.htotal = at_50_hertz ? 2640 : 2200,
		.vdisplay = (uint16_t)size.height,
		.vtotal = 1125,
		.type = preferred ? DRM_MODE_TYPE_PREFERRED : 0,
	};
}

static void light(struct state *state, uint32_t connector, uint32_t crtc, uint32_t buffer,
                  struct size size)
{
	uint64_t *plane = state->values[PLANE + crtc - CRTC];
	state->values[connector][CRTC_ID] = plane[CRTC_ID] = crtc;
	state->values[crtc][ACTIVE] = 1;
	state->modes[crtc - CRTC] = size;
	plane[FB_ID] = buffer;
	plane[SRC_X] = plane[SRC_Y] = plane[CRTC_X] = plane[CRTC_Y] = 0;
	plane[SRC_W] = (plane[CRTC_W] = (uint64_t)size.width) << 16;
	plane[SRC_H] = (plane[CRTC_H] = (uint64_t)size.height) << 16;
}

/* The console is on the first connector, by way of the second CRTC, with a cursor left over. */
void fake_card_reset(void)
{
	card = (struct card){.master_fd = -1};
	fake_memory_reset();
	light(&card.state, CONNECTOR, CRTC + 1, CONSOLE_BUFFER, CONSOLE_SIZE);
	card.state.values[PLANE][TYPE] = card.state.values[PLANE + 1][TYPE] = DRM_PLANE_TYPE_PRIMARY;
	card.state.values[CURSOR][TYPE] = DRM_PLANE_TYPE_CURSOR;
	card.state.values[CURSOR][CRTC_ID] = CRTC + 1;
	card.state.values[OVERLAY][TYPE] = DRM_PLANE_TYPE_OVERLAY;
	for (int i = 0; i < FAKE_CONNECTORS; i++)
		card.state.values[PLANE + i][ZPOS] = card.state.values[PLANE + i][IN_FORMATS] = 1;
}

int fake_card_open(void)
{
	LOCKED;
	if (fake.permission_denied) {
		errno = EACCES;
		return -1;
	}
	int fd = eventfd(0, EFD_NONBLOCK);
	if (fd < 0 || fd >= (int)LENGTH_OF(card.is_open))
		abort();
	card.is_open[fd] = true;
	fake.opens++;
	fake.open_descriptors++;
	if (card.master_fd < 0 && !fake.other_master)
		card.master_fd = fd;
	return fd;
}

bool fake_card_is_open(int fd)
{
	LOCKED;
	return fd >= 0 && fd < (int)LENGTH_OF(card.is_open) && card.is_open[fd];
}

void fake_card_close(int fd)
{
	if (!fake_card_is_open(fd))
		return;
	card.is_open[fd] = false;
	fake.open_descriptors--;
	if (fd == card.master_fd)
		fake_revoke_master();
}

void fake_revoke_master(void)
{
	LOCKED;
	card.master_fd = -1;
	memset(card.flips, 0, sizeof(card.flips));
}

/* A plane's properties as they are on the connector's monitor, or all zero if it is not there. */
static const uint64_t *shown_plane(int connector, bool overlay)
{
	static const uint64_t off[PROPERTIES];
	uint64_t crtc = card.state.values[CONNECTOR + connector][CRTC_ID];
	if (!crtc || !card.state.values[crtc][ACTIVE])
		return off;
	const struct flip_state *flip = &card.flips[crtc - CRTC];
	const struct state *state = flip->pending ? &flip->before : &card.state;
	const uint64_t *plane = state->values[overlay ? OVERLAY : PLANE + crtc - CRTC];
	return plane[CRTC_ID] == crtc ? plane : off;
}

static struct fake_plane describe_plane(const uint64_t *plane)
{
	return (struct fake_plane){
		.framebuffer = fake_framebuffer(plane[FB_ID]),
		.source = {(int)(plane[SRC_X] >> 16), (int)(plane[SRC_Y] >> 16), (int)(plane[SRC_W] >> 16),
	               (int)(plane[SRC_H] >> 16)},
		.place = {(int)plane[CRTC_X], (int)plane[CRTC_Y], (int)plane[CRTC_W], (int)plane[CRTC_H]},
		.encoding = choices[ENCODING][plane[ENCODING]].name,
		.range = choices[RANGE][plane[RANGE]].name,
	};
}

struct fake_planes fake_planes(int connector)
{
	LOCKED;
	return (struct fake_planes){describe_plane(shown_plane(connector, false)),
	                            describe_plane(shown_plane(connector, true))};
}

struct target fake_scanout(int connector)
{
	return fake_planes(connector).lower.framebuffer.pixels;
}

bool fake_shows_console(int connector)
{
	LOCKED;
	return shown_plane(connector, false)[FB_ID] == CONSOLE_BUFFER;
}

bool fake_cursor_visible(void)
{
	LOCKED;
	return card.state.values[CURSOR][CRTC_ID];
}

int drmIsKMS(int fd UNUSED)
{
	MAY_FAIL(0);
	return FAKE_GET(has_card);
}

int drmIsMaster(int fd)
{
	LOCKED;
	return fd == card.master_fd;
}

int drmSetClientCap(int fd UNUSED, uint64_t capability UNUSED, uint64_t value UNUSED)
{
	MAY_FAIL(-ENOMEM);
	return FAKE_GET(legacy_only) ? refuse(EOPNOTSUPP) : 0;
}

drmVersionPtr drmGetVersion(int fd UNUSED)
{
	MAY_FAIL(NULL);
	drmVersion *version = new_reply(sizeof(*version));
	version->name = "fake";
	return version;
}

drmModeResPtr drmModeGetResources(int fd UNUSED)
{
	MAY_FAIL(NULL);
	drmModeRes *all = new_reply(sizeof(*all));
	all->count_connectors = FAKE_CONNECTORS + 1;
	all->connectors = ids_after(all, sizeof(*all), 0, CONNECTOR, all->count_connectors);
	all->count_crtcs = FAKE_CONNECTORS;
	all->crtcs = ids_after(all, sizeof(*all), 8, CRTC, all->count_crtcs);
	return all;
}

drmModeConnectorPtr drmModeGetConnectorCurrent(int fd UNUSED, uint32_t id)
{
	MAY_FAIL(NULL);
	LOCKED;
	static const struct fake_monitor writeback = {true, false, {{32, 32}}};
	const struct fake_monitor *monitor =
		id == WRITEBACK ? &writeback : &card.probed[id - CONNECTOR];
	drmModeConnector *connector = new_reply(sizeof(*connector));
	*connector = (drmModeConnector){
		.connector_id = id,
		.encoder_id = card.state.values[id][CRTC_ID] ? id - CONNECTOR + ENCODER : 0,
		.connector_type = id == WRITEBACK ? DRM_MODE_CONNECTOR_WRITEBACK : DRM_MODE_CONNECTOR_HDMIA,
		.connector_type_id = id - CONNECTOR + 1,
		.connection = monitor->connected ? DRM_MODE_CONNECTED : DRM_MODE_DISCONNECTED,
		.mmWidth = (uint32_t)monitor->millimetres.width,
		.mmHeight = (uint32_t)monitor->millimetres.height,
		.modes = (drmModeModeInfo *)(connector + 1),
	};
	for (size_t i = 0; monitor->connected && i < LENGTH_OF(monitor->sizes); i++) {
		if (monitor->sizes[i].width &&
		    (!fake.widest_listed || monitor->sizes[i].width <= fake.widest_listed))
			connector->modes[connector->count_modes++] =
				timings_of(monitor->sizes[i], i == 0, monitor->at_50_hertz);
	}
	card.state.values[id][EDID] = monitor->has_edid;
	card.state.values[id][ORIENTATION] = (uint64_t)fake.panel_orientation;
	card.state.values[id][LINK_STATUS] = id != WRITEBACK && fake.link_failed[id - CONNECTOR];
	return connector;
}

drmModeConnectorPtr drmModeGetConnector(int fd, uint32_t id)
{
	LOCKED;
	if (id != WRITEBACK && fd == card.master_fd)
		card.probed[id - CONNECTOR] = fake.monitors[id - CONNECTOR];
	fake.probes += id == CONNECTOR;
	fake.probes_on_main_thread += gettid() == getpid();
	return drmModeGetConnectorCurrent(fd, id);
}

uint32_t drmModeConnectorGetPossibleCrtcs(int fd UNUSED, const drmModeConnector *connector UNUSED)
{
	MAY_FAIL(0);
	return ((1u << FAKE_CONNECTORS) - 1) & ~((1u << FAKE_GET(crtcs_missing)) - 1);
}

const char *drmModeGetConnectorTypeName(uint32_t type)
{
	return type == DRM_MODE_CONNECTOR_HDMIA ? "HDMI-A" : "Writeback";
}

drmModeEncoderPtr drmModeGetEncoder(int fd UNUSED, uint32_t id)
{
	MAY_FAIL(NULL);
	LOCKED;
	drmModeEncoder *encoder = new_reply(sizeof(*encoder));
	encoder->crtc_id = (uint32_t)card.state.values[id - ENCODER + CONNECTOR][CRTC_ID];
	return encoder;
}

drmModeCrtcPtr drmModeGetCrtc(int fd UNUSED, uint32_t id)
{
	MAY_FAIL(NULL);
	LOCKED;
	drmModeCrtc *crtc = new_reply(sizeof(*crtc));
	crtc->crtc_id = id;
	crtc->gamma_size = fake.gamma_size;
	crtc->buffer_id = (uint32_t)card.state.values[PLANE + id - CRTC][FB_ID];
	crtc->mode_valid = card.state.modes[id - CRTC].width > 0;
	crtc->mode = timings_of(card.state.modes[id - CRTC], false, false);
	return crtc;
}

drmModePlaneResPtr drmModeGetPlaneResources(int fd UNUSED)
{
	MAY_FAIL(NULL);
	drmModePlaneRes *all = new_reply(sizeof(*all));
	all->count_planes = OBJECTS - PLANE - FAKE_GET(no_overlay);
	all->planes = ids_after(all, sizeof(*all), 0, PLANE, OBJECTS - PLANE);
	return all;
}

drmModePlanePtr drmModeGetPlane(int fd UNUSED, uint32_t id)
{
	MAY_FAIL(NULL);
	LOCKED;
	drmModePlane *plane = new_reply(sizeof(*plane));
	plane->plane_id = id;
	plane->crtc_id = (uint32_t)card.state.values[id][CRTC_ID];
	plane->possible_crtcs = id >= CURSOR ? (1 << FAKE_CONNECTORS) - 1 : 1u << (id - PLANE);
	plane->formats = (uint32_t *)(plane + 1);
	plane->count_formats = (uint32_t)fake_formats(id < CURSOR, plane->formats);
	return plane;
}

static bool has_property(uint32_t object, uint32_t property)
{
	if (object >= PLANE && object < OBJECTS)
		return property == CRTC_ID ||
		       (property >= TYPE && property < (object < CURSOR ? PROPERTIES : IN_FORMATS));
	if (object >= CRTC && object < CRTC + FAKE_CONNECTORS)
		return property >= MODE_ID && property <= (fake.gamma_size ? GAMMA_LUT_SIZE : ACTIVE);
	return object >= CONNECTOR && object <= WRITEBACK && property >= CRTC_ID &&
	       property <= RGB_RANGE;
}

drmModeObjectPropertiesPtr drmModeObjectGetProperties(int fd UNUSED, uint32_t id,
                                                      uint32_t type UNUSED)
{
	MAY_FAIL(NULL);
	LOCKED;
	drmModeObjectProperties *all = new_reply(sizeof(*all));
	card.state.values[OVERLAY][ZPOS] = fake.overlay_lies_below ? 0 : 2;
	card.state.values[id][GAMMA_LUT_SIZE] = (uint64_t)fake.gamma_size;
	all->prop_values = (uint64_t *)(all + 1);
	all->props = (uint32_t *)(all->prop_values + PROPERTIES);
	for (uint32_t property = 1; property < PROPERTIES; property++) {
		if (has_property(id, property)) {
			all->prop_values[all->count_props] = card.state.values[id][property];
			all->props[all->count_props++] = property;
		}
	}
	return all;
}

drmModePropertyPtr drmModeGetProperty(int fd UNUSED, uint32_t id)
{
	MAY_FAIL(NULL);
	drmModePropertyRes *property = new_reply(sizeof(*property));
	snprintf(property->name, sizeof(property->name), "%s", property_names[id]);
	property->enums = choices[id];
	for (size_t i = 0; i < LENGTH_OF(choices[id]); i++)
		property->count_enums += *choices[id][i].name != '\0';
	return property;
}

void fake_card_forget_framebuffer(uint32_t id)
{
	for (uint32_t object = PLANE; object < OBJECTS; object++) {
		uint64_t *plane = card.state.values[object];
		if (plane[FB_ID] != id)
			continue;
		if (object < CURSOR) {
			card.state.values[object - PLANE + CRTC][ACTIVE] = 0;
			card.flips[object - PLANE].pending = false;
		}
		plane[FB_ID] = plane[CRTC_ID] = 0;
	}
}

int drmModeCreatePropertyBlob(int fd UNUSED, const void *data, size_t size, uint32_t *id)
{
	MAY_FAIL(-ENOMEM);
	LOCKED;
	if (size > 0 && size == (size_t)fake.gamma_size * sizeof(struct drm_color_lut)) {
		table_white = ((const struct drm_color_lut *)data)[fake.gamma_size - 1].green;
	} else if (size > 0 && size <= sizeof(blob.bytes)) {
		memcpy(blob.bytes, data, size);
		blob.size = size;
	} else {
		return refuse(EINVAL);
	}
	*id = (uint32_t)++fake.blobs;
	return 0;
}

int drmModeDestroyPropertyBlob(int fd UNUSED, uint32_t id UNUSED)
{
	LOCKED;
	fake.blobs--;
	return 0;
}

static bool is_valid_plane(const struct state *state, uint32_t object)
{
	const uint64_t *values = state->values[object];
	if (!values[FB_ID] || !values[CRTC_ID])
		return !values[FB_ID] && !values[CRTC_ID];
	struct fake_plane plane = describe_plane(values);
	struct rect mode = rect_of_size(state->modes[values[CRTC_ID] - CRTC]);
	return fake_plane_takes(object < CURSOR, &plane.framebuffer) && !rect_empty(plane.source) &&
	       !rect_empty(plane.place) && rect_contains(mode, plane.place) &&
	       rect_contains(rect_of_size(plane.framebuffer.pixels.size), plane.source) &&
	       (!fake.cannot_scale || size_equal(rect_size(plane.source), rect_size(plane.place)));
}

static bool is_valid(const struct state *state)
{
	for (uint32_t i = 0; i < FAKE_CONNECTORS; i++) {
		int connectors = 0;
		for (int c = 0; c < FAKE_CONNECTORS; c++)
			connectors += state->values[CONNECTOR + c][CRTC_ID] == CRTC + i;
		if (state->values[CRTC + i][ACTIVE] &&
		    (connectors != 1 || (fake.widest_mode && state->modes[i].width > fake.widest_mode) ||
		     state->values[PLANE + i][CRTC_ID] != CRTC + i || !is_valid_plane(state, PLANE + i)))
			return false;
	}
	/* A plane must be turned off before it moves to another CRTC. */
	uint64_t from = card.state.values[OVERLAY][CRTC_ID], to = state->values[OVERLAY][CRTC_ID];
	return is_valid_plane(state, OVERLAY) && (!from || !to || from == to);
}

static bool is_overloaded(const struct state *state)
{
	int load = 0;
	for (uint32_t object = PLANE; object < OBJECTS; object++) {
		struct fake_plane plane = describe_plane(state->values[object]);
		if (plane.framebuffer.format)
			load += plane.source.width * plane.source.height;
	}
	return fake.plane_load_limit && load > fake.plane_load_limit;
}

static int check(int fd, const struct state *state)
{
	if (!fake.has_card)
		return refuse(ENODEV);
	if (fd != card.master_fd)
		return refuse(EACCES);
	if (!is_valid(state))
		return refuse(EINVAL);
	return is_overloaded(state) ? refuse(ENOSPC) : 0;
}

static int check_real(int fd, const struct state *state)
{
	if (fake.commits_to_refuse == 0)
		return check(fd, state);
	fake.commits_to_refuse--;
	return refuse(fake.refusal);
}

static void complete_flip(struct flip_state *flip)
{
	if (!flip->pending)
		return;
	flip->pending = false;
	flip->event_waiting = true;
	eventfd_write(card.master_fd, 1);
}

static int set_mode(int fd, const struct state *state, uint32_t crtc)
{
	int result = check_real(fd, state);
	if (result != 0)
		return result;
	if (fake.hold_flips)
		complete_flip(&card.flips[crtc - CRTC]);
	card.flips[crtc - CRTC].pending = false;
	card.state = *state;
	fake.modesets++;
	for (int i = 0; i < FAKE_CONNECTORS; i++) {
		const uint64_t *connector = state->values[CONNECTOR + i];
		if (connector[CRTC_ID] == crtc) {
			fake.modesets_on[i]++;
			fake.link_failed[i] = connector[LINK_STATUS] == DRM_MODE_LINK_STATUS_BAD;
		}
	}
	fake.rgb_range = (int)state->values[CONNECTOR][RGB_RANGE];
	return 0;
}

static int flip(int fd, const struct state *state, uint32_t crtc, void *data)
{
	int result = check_real(fd, state);
	if (result != 0)
		return result;
	struct flip_state *flip = &card.flips[crtc - CRTC];
	if (flip->pending)
		return refuse(EBUSY);
	if (!card.state.values[crtc][ACTIVE])
		return refuse(EINVAL);
	flip->pending = true;
	flip->before = card.state;
	flip->data = data;
	card.state = *state;
	fake.flips++;
	if (fake.flips_to_lose > 0)
		fake.flips_to_lose--;
	else if (!fake.hold_flips)
		complete_flip(flip);
	return 0;
}

int fake_flips_pending(void)
{
	LOCKED;
	int count = 0;
	for (int i = 0; i < FAKE_CONNECTORS; i++)
		count += card.flips[i].pending;
	return count;
}

void fake_complete_flip(void)
{
	LOCKED;
	for (int i = 0; i < FAKE_CONNECTORS; i++)
		complete_flip(&card.flips[i]);
}

int drmHandleEvent(int fd, drmEventContextPtr evctx)
{
	MAY_FAIL(-ENOMEM);
	LOCKED;
	if (eventfd_read(fd, &(eventfd_t){0}) != 0)
		return -1;
	struct timespec now = timespec_from_ns(monotonic_ns());
	for (uint32_t i = 0; i < FAKE_CONNECTORS; i++) {
		if (card.flips[i].event_waiting)
			evctx->page_flip_handler2(fd, 0, (unsigned)now.tv_sec, (unsigned)now.tv_nsec / 1000,
			                          CRTC + i, card.flips[i].data);
		card.flips[i].event_waiting = false;
	}
	return 0;
}

drmModeAtomicReqPtr drmModeAtomicAlloc(void)
{
	MAY_FAIL(NULL);
	return new_reply(sizeof(drmModeAtomicReq));
}

int drmModeAtomicAddProperty(drmModeAtomicReqPtr request, uint32_t object, uint32_t property,
                             uint64_t value)
{
	MAY_FAIL(-ENOMEM);
	if (!object || !property || request->count == LENGTH_OF(request->items))
		return -EINVAL;
	request->items[request->count].object = object;
	request->items[request->count].property = property;
	request->items[request->count].value = value;
	return ++request->count;
}

static void note_damage(void)
{
	fake.damage_bounds = (struct rect){0};
	for (size_t at = 0; at < blob.size; at += sizeof(struct drm_mode_rect)) {
		struct drm_mode_rect clip;
		memcpy(&clip, blob.bytes + at, sizeof(clip));
		struct rect rect = {clip.x1, clip.y1, clip.x2 - clip.x1, clip.y2 - clip.y1};
		fake.damage_bounds = rect_union(fake.damage_bounds, rect);
	}
}

int drmModeAtomicCommit(int fd, drmModeAtomicReqPtr request, uint32_t flags, void *data)
{
	MAY_FAIL(-ENOMEM);
	LOCKED;
	struct state state = card.state;
	uint32_t crtc = 0;
	for (int i = 0; i < request->count; i++) {
		uint32_t object = request->items[i].object, property = request->items[i].property;
		bool changes_mode = object < PLANE && property != GAMMA_LUT;
		if (fake.legacy_only || !has_property(object, property) ||
		    (changes_mode && !(flags & DRM_MODE_ATOMIC_ALLOW_MODESET)))
			return refuse(EINVAL);
		state.values[object][property] = request->items[i].value;
		if (property == MODE_ID) {
			drmModeModeInfo mode;
			crtc = object;
			memcpy(&mode, blob.bytes, sizeof(mode));
			state.modes[object - CRTC] = (struct size){mode.hdisplay, mode.vdisplay};
		} else if (property == GAMMA_LUT && request->items[i].value) {
			state.values[object][property] = UINT16_MAX - table_white;
		} else if (property == DAMAGE) {
			note_damage();
		} else if (property == FB_ID && object < CURSOR) {
			crtc = object - PLANE + CRTC;
		}
	}
	if (flags & DRM_MODE_ATOMIC_TEST_ONLY) {
		fake.test_commits++;
		return check(fd, &state);
	}
	int result = flags & DRM_MODE_PAGE_FLIP_EVENT ? flip(fd, &state, crtc, data)
	                                              : set_mode(fd, &state, crtc);
	fake.white_level = UINT16_MAX - (int)card.state.values[crtc][GAMMA_LUT];
	return result;
}

/* Under another name, since only later versions of libdrm declare the tables as constant. */
int fake_set_gamma(int fd, uint32_t crtc_id, uint32_t size, const uint16_t *red,
                   const uint16_t *green, const uint16_t *blue) __asm__("drmModeCrtcSetGamma");

int fake_set_gamma(int fd UNUSED, uint32_t crtc_id, uint32_t size, const uint16_t *red UNUSED,
                   const uint16_t *green, const uint16_t *blue UNUSED)
{
	MAY_FAIL(-ENOMEM);
	LOCKED;
	if (size != (uint32_t)fake.gamma_size)
		return refuse(EINVAL);
	fake.white_level = green[size - 1];
	card.state.values[crtc_id][GAMMA_LUT] = UINT16_MAX - green[size - 1];
	return 0;
}

int drmModeSetCrtc(int fd, uint32_t crtc, uint32_t buffer, uint32_t x UNUSED, uint32_t y UNUSED,
                   uint32_t *connectors, int count UNUSED, drmModeModeInfoPtr mode)
{
	MAY_FAIL(-ENOMEM);
	LOCKED;
	struct state state = card.state;
	light(&state, connectors[0], crtc, buffer, (struct size){mode->hdisplay, mode->vdisplay});
	state.values[connectors[0]][LINK_STATUS] = DRM_MODE_LINK_STATUS_GOOD;
	return set_mode(fd, &state, crtc);
}

int drmModePageFlip(int fd, uint32_t crtc_id, uint32_t fb_id, uint32_t flags UNUSED,
                    void *user_data)
{
	MAY_FAIL(-ENOMEM);
	LOCKED;
	struct state state = card.state;
	state.values[PLANE + crtc_id - CRTC][FB_ID] = fb_id;
	return fake.cannot_flip ? refuse(EINVAL) : flip(fd, &state, crtc_id, user_data);
}

int drmModeConnectorSetProperty(int fd, uint32_t connector, uint32_t property, uint64_t value)
{
	MAY_FAIL(-ENOMEM);
	LOCKED;
	struct state state = card.state;
	state.values[connector][property] = value;
	if (property == DPMS)
		state.values[state.values[connector][CRTC_ID]][ACTIVE] = value == DRM_MODE_DPMS_ON;
	int result = check(fd, &state);
	if (result == 0)
		card.state = state;
	return result;
}

int drmModeSetCursor(int fd UNUSED, uint32_t crtc, uint32_t handle, uint32_t width UNUSED,
                     uint32_t height UNUSED)
{
	MAY_FAIL(-ENOMEM);
	LOCKED;
	if (!handle && card.state.values[CURSOR][CRTC_ID] == crtc)
		card.state.values[CURSOR][CRTC_ID] = 0;
	return 0;
}

#define FREES(name, type) \
	void name(type ptr)   \
	{                     \
		free(ptr);        \
	}

FREES(drmFreeVersion, drmVersionPtr)
FREES(drmModeFreeResources, drmModeResPtr)
FREES(drmModeFreeConnector, drmModeConnectorPtr)
FREES(drmModeFreeEncoder, drmModeEncoderPtr)
FREES(drmModeFreeCrtc, drmModeCrtcPtr)
FREES(drmModeFreePlane, drmModePlanePtr)
FREES(drmModeFreePlaneResources, drmModePlaneResPtr)
FREES(drmModeFreeProperty, drmModePropertyPtr)
FREES(drmModeFreeObjectProperties, drmModeObjectPropertiesPtr)

void drmModeAtomicFree(drmModeAtomicReqPtr req)
{
	free(req);
}
