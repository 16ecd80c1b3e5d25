/* Connectors, modes, planes and CEC adapters. */

#include <errno.h>
#include <fcntl.h>
#include <linux/cec.h>
#include <string.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/doctor/checks.h"
#include "display/capabilities.h"
#include "display/panel_scan.h"

#define NAME_BYTES (PANEL_NAME_BYTES + 16)

struct mode_text {
	char text[64];
};

static struct mode_text describe_mode(struct size size, double hertz)
{
	struct mode_text mode;
	snprintf(mode.text, sizeof(mode.text), "%dx%d at %.2f Hz", size.width, size.height, hertz);
	return mode;
}

/* The daemon's status for the display that is on that connector, or NULL. */
static const json_t *status_on(const json_t *status, const char *connector)
{
	const json_t *displays = json_object_get(status, "displays");
	for (size_t i = 0; i < json_array_size(displays); i++) {
		const json_t *each = json_array_get(displays, i);
		const char *name = member_text(json_object_get(each, "display"), "connector");
		if (name && strcmp(name, connector) == 0)
			return each;
	}
	return NULL;
}

/* A section that names the connector comes before one that takes any. */
static struct mode_request request_for(const struct show *show, const char *connector)
{
	struct mode_request request = {0};
	for (size_t i = show ? show->display_count : 0; i-- > 0;) {
		const struct display_config *config = show->displays[i];
		if (config->connector && strcasecmp(config->connector, connector) != 0)
			continue;
		request = (struct mode_request){config->mode.size, config->mode.refresh_millihertz};
		if (config->connector)
			break;
	}
	return request;
}

static void report_playing(struct report *report, const char *name, const char *facts,
                           const json_t *playing)
{
	struct size size = {0};
	double hertz = 0;
	json_unpack(json_object_get(playing, "display"), "{s:i, s:i, s:F}", "width", &size.width,
	            "height", &size.height, "refresh_hz", &hertz);
	const char *problem = member_text(playing, "display_error");
	if (problem)
		report_add(report, name, CHECK_WARNING,
		           "%s The daemon says: %s. Choose a 'mode' that "
		           "'vitrine displays' lists.",
		           facts, problem);
	else
		report_add(report, name, CHECK_OK, "%s The daemon drives it at %s.", facts,
		           describe_mode(size, hertz).text);
}

static void report_idle(struct report *report, const char *name, const char *facts,
                        const struct panel *panel, const struct capabilities *found,
                        struct mode_request request)
{
	const struct mode *mode = found->tested ? &found->mode : &panel->modes[0];
	struct mode_text text = describe_mode(mode->size, mode->refresh_millihertz / 1000.0);
	const char *verdict = found->tested ? "passed a test commit" : "would be used";
	if (!mode_matches(mode, request))
		report_add(report, name, CHECK_WARNING,
		           "%s It does not take the 'mode' asked for; %s %s. "
		           "Choose one that 'vitrine displays' lists.",
		           facts, text.text, verdict);
	else
		report_add(report, name, CHECK_OK, "%s %s %s.", facts, text.text, verdict);
}

static void report_planes(struct report *report, const struct panel *panel,
                          const struct capabilities *found)
{
	char name[NAME_BYTES];
	snprintf(name, sizeof(name), "planes %s", panel->identity.name);
	if (!found->atomic) {
		report_add(report, name, CHECK_ABSENT,
		           "The driver has no atomic mode setting, so the processor scales and blends.");
		return;
	}
	const char *tests =
		!found->tested                   ? "The card is in use; stop the service for test commits."
		: found->scales && found->blends ? "Test commits passed for scaling and for an overlay."
		: found->scales ? "A test commit passed for scaling, but not for an overlay."
		: found->blends ? "A test commit passed for an overlay, but not for scaling."
						: "Test commits failed for scaling and for an overlay.";
	bool useful = found->takes_yuv || found->scales || found->overlay_count > 0;
	report_add(report, name, useful ? CHECK_OK : CHECK_ABSENT,
	           "The card has %d overlay plane%s, and %s. %s", found->overlay_count,
	           found->overlay_count == 1 ? "" : "s",
	           found->takes_columns ? "can show H.264 and HEVC frames as they are decoded"
	           : found->takes_yuv   ? "can show H.264 frames as they are decoded"
	                                : "the processor converts video",
	           tests);
}

static void check_panel(struct report *report, struct panel *panel, const json_t *status,
                        const struct show *show)
{
	const struct panel_identity *identity = &panel->identity;
	char name[NAME_BYTES], facts[256];
	snprintf(name, sizeof(name), "display %s", identity->name);
	snprintf(facts, sizeof(facts), "%s (%s) lists %d mode%s.", identity->device.path,
	         identity->driver, panel->mode_count, panel->mode_count == 1 ? "" : "s");
	struct mode_request request = request_for(show, identity->name);
	modes_rank(panel->modes, panel->mode_count, panel->millimetres, request);

	struct capabilities found = {0};
	struct error error;
	const json_t *playing = status_on(status, identity->name);
	bool is_kms = identity->kind == OUTPUT_KMS;
	if (is_kms && !capabilities_find(&found, panel, &error)) {
		report_add(report, name, CHECK_FAILED, "%s The test failed: %s. Try a smaller 'mode'.",
		           facts, error.message);
		return;
	}
	if (is_kms && !panel->card && !status)
		report_add(
			report, name, CHECK_WARNING,
			"%s Another program has the card. If that is a desktop, boot without it: 'sudo systemctl set-default multi-user.target'.",
			facts);
	else if (panel->lacks_edid && !request.size.width)
		report_add(
			report, name, CHECK_WARNING,
			"%s The monitor does not say what it takes. Try another cable, or add 'video=%s:1920x1080@60D' to the kernel's command line.",
			facts, identity->name);
	else if (panel->provisional && !playing)
		report_add(
			report, name, CHECK_WARNING,
			"%s This is a plain framebuffer, which may tear. On a Raspberry Pi's HDMI port, put 'dtoverlay=vc4-kms-v3d' in config.txt.",
			facts);
	else if (playing)
		report_playing(report, name, facts, playing);
	else
		report_idle(report, name, facts, panel, &found, request);
	if (is_kms)
		report_planes(report, panel, &found);
}

void check_displays(struct report *report, const json_t *status, const struct show *show)
{
	struct panel_scan scan = {0};
	panel_scan_run(&scan, OUTPUT_AUTO, &(struct card_set){0}, true);
	struct phrase_list unplugged = {0};
	int connected = 0;
	for (struct panel *panel = scan.panels; panel < scan.panels + scan.panel_count; panel++) {
		if (panel->identity.kind == OUTPUT_FBDEV && panel->identity.device.has_card)
			continue;
		if (panel->connection == CONNECTION_NONE || panel->mode_count == 0) {
			phrase_list_add(&unplugged, "%s", panel->identity.name);
		} else {
			check_panel(report, panel, status, show);
			connected++;
		}
	}
	if (unplugged.count > 0)
		report_add(report, "connectors", connected ? CHECK_ABSENT : CHECK_FAILED,
		           "Nothing is connected to %s.%s", unplugged.text,
		           connected ? "" : " Check the cable, and that the TV is on.");
	else if (!connected && scan.obstructed)
		report_add(report, "connectors", CHECK_FAILED, "None can be read: %s. Run this with sudo.",
		           scan.obstacle.message);
	else if (!connected)
		report_add(
			report, "connectors", CHECK_ABSENT,
			"There is no display hardware. On a Raspberry Pi, put 'dtoverlay=vc4-kms-v3d' in config.txt.");
	panel_scan_finish(&scan);
}

/* It only asks the kernel, since a message on the bus could wake the TV or switch its input. */
static bool describe_adapter(struct phrase_list *list, const char *path)
{
	struct cec_caps caps = {0};
	uint16_t address = CEC_PHYS_ADDR_INVALID;
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0 || ioctl(fd, CEC_ADAP_G_CAPS, &caps) != 0 ||
	    ioctl(fd, CEC_ADAP_G_PHYS_ADDR, &address) != 0)
		phrase_list_add(list, "%s cannot be read (%s)", path, strerror(errno));
	else if (address == CEC_PHYS_ADDR_INVALID)
		phrase_list_add(list, "%s (%.32s) sees no TV", path, caps.driver);
	else
		phrase_list_add(list, "%s (%.32s) has the address %x.%x.%x.%x", path, caps.driver,
		                address >> 12, address >> 8 & 15, address >> 4 & 15, address & 15);
	if (fd >= 0)
		close(fd);
	return address != CEC_PHYS_ADDR_INVALID;
}

void check_cec(struct report *report, const json_t *status, const struct show *show)
{
	bool wanted = false, sees_tv = false, unanswered = false;
	for (size_t i = 0; show && i < show->display_count; i++)
		wanted |= show->displays[i]->cec;
	const json_t *displays = json_object_get(status, "displays");
	for (size_t i = 0; i < json_array_size(displays); i++) {
		const char *state = member_text(json_array_get(displays, i), "cec");
		unanswered |= state && strcmp(state, "acknowledged") != 0;
	}
	struct device_list list;
	struct error error;
	devices_list(DEVICE_CEC, &list, &error);
	struct phrase_list adapters = {0};
	for (int i = 0; i < list.count; i++)
		sees_tv |= describe_adapter(&adapters, list.devices[i].path);

	if (list.count == 0)
		report_add(report, "cec", wanted ? CHECK_WARNING : CHECK_ABSENT,
		           "There is no CEC adapter.%s", wanted ? " Fit one, or remove 'cec = yes'." : "");
	else if (!wanted)
		report_add(report, "cec", CHECK_OK,
		           "%s. With 'cec = yes' the show switches the TV on and off.", adapters.text);
	else if (unanswered || !sees_tv)
		report_add(
			report, "cec", CHECK_WARNING,
			"%s. The TV does not answer. Turn CEC on in its menu, where it may be called Anynet+, Bravia Sync or SimpLink, or try another cable.",
			adapters.text);
	else
		report_add(report, "cec", CHECK_OK, "%s.", adapters.text);
}
