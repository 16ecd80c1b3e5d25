#pragma once

/*
 * A machine with one DRM card, one framebuffer and one CEC adapter, behind the interfaces of libdrm
 * and of display/devices.h. Like the kernel, it refuses what is invalid.
 */

#include <linux/fb.h>
#include <sys/types.h>

#include "display/panel.h"

#define FAKE_CONNECTORS 2
#define FAKE_CARD "/dev/fake/card0"
#define FAKE_FRAMEBUFFER "/dev/fake/fb0"

struct fake_monitor {
	bool connected, has_edid;
	struct size sizes[4]; /* the first is preferred */
	bool at_50_hertz;
	struct size millimetres;
};

/* Change it only between fake_lock and fake_unlock, since scans run on another thread. */
struct fake {
	bool has_card, legacy_only, cannot_flip;
	bool other_master, permission_denied;
	struct fake_monitor monitors[FAKE_CONNECTORS]; /* HDMI-A-1 and HDMI-A-2 */
	bool link_failed[FAKE_CONNECTORS];             /* until a commit says that it is good */
	int crtcs_missing;
	int panel_orientation;
	int gamma_size;
	int pitch_padding_bytes;
	int memory_limit_bytes; /* for one buffer; 0 for none */
	int widest_mode;        /* 0 for no limit */
	int widest_listed;      /* wider modes are pruned, even the preferred one; 0 for no limit */
	int commits_to_refuse, refusal;
	int calls, doomed_call; /* of those that can fail, the one with this number does */
	int flips_to_lose;
	bool hold_flips; /* until fake_complete_flip */

	/* One overlay plane serves both CRTCs. */
	bool no_overlay, overlay_lies_below;
	bool cannot_scale, rgb_only, cannot_import;
	int plane_load_limit; /* source pixels on all planes together; 0 for no limit */

	bool has_framebuffer, framebuffer_has_card, cannot_blank;
	struct fb_fix_screeninfo fixed;
	struct fb_var_screeninfo variable;

	bool cec_bus_is_busy;

	/* What has happened. */
	int cec_calls_held, cec_opcode; /* of the latest message */
	bool cec_has_address;
	int opens, open_descriptors, buffers, buffers_created, framebuffers, blobs;
	int probes, probes_on_main_thread;
	int modesets, flips, test_commits;
	int modesets_on[FAKE_CONNECTORS];
	int rgb_range;
	int white_level;           /* the gamma table's last entry; 0 until one is set */
	struct rect damage_bounds; /* of the latest flip */
	bool blanked, console_hidden;
};

extern struct fake fake;

void fake_reset(void);
void fake_lock(void);
void fake_unlock(void);
#define FAKE_SET(member, ...) (fake_lock(), fake.member = __VA_ARGS__, fake_unlock())
#define FAKE_GET(member)                              \
	({                                                \
		fake_lock();                                  \
		__typeof__(fake.member) value_ = fake.member; \
		fake_unlock();                                \
		value_;                                       \
	})

void fake_send_udev_event(void);
void fake_skip_time(int64_t time_ns);
int fake_flips_pending(void);
/* Completes those of all CRTCs. */
void fake_complete_flip(void);
/* The descriptor that is master stops being so, as when root takes the card away. */
void fake_revoke_master(void);

struct fake_framebuffer {
	uint32_t format;
	uint64_t modifier;
	struct target pixels; /* without bytes for a dmabuf */
	ino_t dmabuf;
	uint32_t chroma_offset_bytes;
};

struct fake_plane {
	struct fake_framebuffer framebuffer; /* its format is 0 if the plane is off */
	struct rect source, place;
	const char *encoding, *range;
};

/* What a monitor's primary plane and the overlay show. */
struct fake_planes {
	struct fake_plane lower, upper;
};

struct fake_planes fake_planes(int connector);
/* What stands for the file in a `struct fake_framebuffer`. */
ino_t fake_dmabuf(int fd);

/* What a monitor shows; without bytes if it is dark, or shows the console. */
struct target fake_scanout(int connector);
bool fake_shows_console(int connector);
bool fake_cursor_visible(void);
uint8_t *fake_framebuffer_memory(void);

/* Between the two halves of the fake. */
void fake_card_reset(void);
int fake_card_open(void);
void fake_card_close(int fd);
bool fake_card_is_open(int fd);
void *fake_card_map(uint64_t offset);
bool fake_card_owns(const void *bytes);
