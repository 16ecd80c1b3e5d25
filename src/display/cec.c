#include "display/cec.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/cec-funcs.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/jobs.h"
#include "base/log.h"
#include "base/time.h"

/* A TV that was plugged in with us may take a minute to listen. */
#define ATTEMPTS 30
#define ATTEMPT_INTERVAL_NS (3 * NS_PER_S)

struct cec {
	struct job job;
	struct mailbox mailbox;
	struct device_watch *watch;
	bool busy;               /* as far as the caller has seen */
	enum cec_state reported; /* as of the job's latest end */

	/* The job's while it is busy. */
	struct cec_request request, wanted;
	enum cec_state state;
	int fd;
	int attempts_left;
	int64_t next_attempt_ns;
};

/* 0 if the adapter is not for our connector. */
static int adapter_score(int fd, const struct cec_request *request)
{
	struct cec_connector_info connector = {0};
	uint16_t address;
	/* Address 0.0.0.0 is a TV's: that adapter belongs to an HDMI input. */
	if (ioctl(fd, CEC_ADAP_G_PHYS_ADDR, &address) != 0 || address == 0)
		return 0;
	ioctl(fd, CEC_ADAP_G_CONNECTOR_INFO, &connector);
	if (connector.type != CEC_CONNECTOR_TYPE_DRM || !request->connector_id)
		return address == CEC_PHYS_ADDR_INVALID ? 1 : 2;
	bool ours = (int)connector.drm.card_no == request->card_number &&
	            connector.drm.connector_id == request->connector_id;
	return ours ? 3 : 0;
}

static int open_best_adapter(const struct cec_request *request)
{
	struct device_list list;
	struct error error;
	if (!devices_list(DEVICE_CEC, &list, &error))
		log_warning("%s", error.message);
	int best = -1, best_score = 0;
	for (int i = 0; i < list.count; i++) {
		int fd = open(list.devices[i].path, O_RDWR | O_CLOEXEC);
		if (fd < 0)
			continue;
		int score = adapter_score(fd, request);
		int loser = fd;
		/* Not every adapter names its connector, so the lock keeps two displays off one. */
		if (score > best_score && flock(fd, LOCK_EX | LOCK_NB) == 0) {
			loser = best;
			best = fd;
			best_score = score;
		}
		if (loser >= 0)
			close(loser);
	}
	return best;
}

static bool release_address(int fd)
{
	return ioctl(fd, CEC_ADAP_S_LOG_ADDRS, &(struct cec_log_addrs){0}) == 0;
}

/* The kernel claims the address now, and again whenever the TV comes back. */
static bool become_player(int fd)
{
	uint32_t mode = CEC_MODE_INITIATOR | CEC_MODE_FOLLOWER;
	struct cec_log_addrs addresses = {
		.cec_version = CEC_OP_CEC_VERSION_1_4,
		.num_log_addrs = 1,
		.vendor_id = CEC_VENDOR_ID_NONE,
		.flags = CEC_LOG_ADDRS_FL_ALLOW_RC_PASSTHRU,
		.osd_name = "Vitrine",
		.primary_device_type = {CEC_OP_PRIM_DEVTYPE_PLAYBACK},
		.log_addr_type = {CEC_LOG_ADDR_TYPE_PLAYBACK},
		.all_device_types = {CEC_OP_ALL_DEVTYPE_PLAYBACK},
	};
	return ioctl(fd, CEC_S_MODE, &mode) == 0 && release_address(fd) &&
	       ioctl(fd, CEC_ADAP_S_LOG_ADDRS, &addresses) == 0;
}

static void close_adapter(struct cec *cec)
{
	if (cec->fd < 0)
		return;
	release_address(cec->fd);
	close(cec->fd);
	cec->fd = -1;
	cec->state = CEC_NO_ADAPTER;
}

static void begin_attempts(struct cec *cec)
{
	cec->attempts_left = ATTEMPTS;
	cec->next_attempt_ns = 0;
	if (cec->fd >= 0)
		cec->state = CEC_NO_ANSWER;
}

static void open_adapter(struct cec *cec)
{
	cec->fd = open_best_adapter(&cec->request);
	if (cec->fd >= 0 && !become_player(cec->fd)) {
		struct error error;
		error_set_errno(&error, errno, "cannot set up the CEC adapter");
		log_warning("%s", error.message);
		close_adapter(cec);
	}
	begin_attempts(cec);
}

static uint8_t own_address(int fd)
{
	struct cec_log_addrs addresses;
	bool claimed = ioctl(fd, CEC_ADAP_G_LOG_ADDRS, &addresses) == 0 && addresses.log_addr_mask;
	return claimed ? addresses.log_addr[0] : CEC_LOG_ADDR_UNREGISTERED;
}

static bool transmit(int fd, struct cec_msg *message)
{
	return ioctl(fd, CEC_TRANSMIT, message) == 0 && message->tx_status & CEC_TX_STATUS_OK;
}

static bool take_input(int fd)
{
	uint16_t place;
	if (ioctl(fd, CEC_ADAP_G_PHYS_ADDR, &place) != 0)
		return false;
	struct cec_msg message;
	cec_msg_init(&message, own_address(fd), CEC_LOG_ADDR_BROADCAST);
	cec_msg_active_source(&message, place);
	return transmit(fd, &message);
}

/* A sleeping TV may leave us without an address. Waking it is the one thing allowed then. */
static bool send_request(const struct cec *cec)
{
	struct cec_msg message;
	cec_msg_init(&message, own_address(cec->fd), CEC_LOG_ADDR_TV);
	if (!cec->request.on) {
		cec_msg_standby(&message);
		return transmit(cec->fd, &message);
	}
	cec_msg_image_view_on(&message);
	return transmit(cec->fd, &message) && take_input(cec->fd);
}

static void attempt(struct cec *cec)
{
	bool acknowledged = send_request(cec);
	cec->attempts_left = acknowledged ? 0 : cec->attempts_left - 1;
	cec->next_attempt_ns = monotonic_ns() + ATTEMPT_INTERVAL_NS;
	if (acknowledged)
		cec->state = CEC_ACKNOWLEDGED;
}

static bool names_our_input(int fd, const struct cec_msg *message)
{
	uint16_t ours, named;
	cec_ops_set_stream_path(message, &named);
	return ioctl(fd, CEC_ADAP_G_PHYS_ADDR, &ours) == 0 && named == ours;
}

static void answer(const struct cec *cec, struct cec_msg *message)
{
	struct cec_msg reply = {0};
	cec_msg_set_reply_to(&reply, message);
	switch (cec_msg_opcode(message)) {
	case CEC_MSG_GIVE_DEVICE_POWER_STATUS:
		cec_msg_report_power_status(&reply, cec->request.on ? CEC_OP_POWER_STATUS_ON
		                                                    : CEC_OP_POWER_STATUS_STANDBY);
		transmit(cec->fd, &reply);
		break;
	case CEC_MSG_MENU_REQUEST:
		/* Some TVs pass on their remote's keys only to a device with an open menu. */
		cec_msg_menu_status(&reply, CEC_OP_MENU_STATE_ACTIVATED);
		transmit(cec->fd, &reply);
		break;
	case CEC_MSG_REQUEST_ACTIVE_SOURCE:
		if (cec->request.on)
			take_input(cec->fd);
		break;
	case CEC_MSG_SET_STREAM_PATH:
		if (cec->request.on && names_our_input(cec->fd, message))
			take_input(cec->fd);
		break;
	case CEC_MSG_FEATURE_ABORT:
	case CEC_MSG_STANDBY:
	case CEC_MSG_USER_CONTROL_PRESSED:
	case CEC_MSG_USER_CONTROL_RELEASED:
		break;
	default:
		if (cec_msg_is_broadcast(message) ||
		    cec_msg_initiator(message) == CEC_LOG_ADDR_UNREGISTERED)
			break;
		cec_msg_reply_feature_abort(message, CEC_OP_ABORT_UNRECOGNIZED_OP);
		transmit(cec->fd, message);
	}
}

static void serve_adapter(struct cec *cec, short events)
{
	struct cec_event event;
	struct cec_msg message = {.timeout = 1};
	if (events & (POLLERR | POLLHUP)) {
		close_adapter(cec);
		return;
	}
	/* A new address means that the TV has just been plugged in, or has woken. */
	if (events & POLLPRI && ioctl(cec->fd, CEC_DQEVENT, &event) == 0 &&
	    event.event == CEC_EVENT_STATE_CHANGE && event.state_change.log_addr_mask)
		begin_attempts(cec);
	if (events & POLLIN && ioctl(cec->fd, CEC_RECEIVE, &message) == 0)
		answer(cec, &message);
}

static void apply_request(struct cec *cec)
{
	struct cec_request old = cec->request, now = cec->request = cec->wanted;
	bool moved =
		!old.enabled || now.card_number != old.card_number || now.connector_id != old.connector_id;
	if (!now.enabled) {
		close_adapter(cec);
	} else if (moved && (cec->fd < 0 || adapter_score(cec->fd, &now) == 0)) {
		close_adapter(cec);
		open_adapter(cec);
	} else if (now.on != old.on) {
		begin_attempts(cec);
	}
}

static int64_t attempt_due_ns(const struct cec *cec)
{
	return cec->fd >= 0 && cec->attempts_left > 0 ? cec->next_attempt_ns : TIME_NEVER;
}

static void run(struct job *job)
{
	struct cec *cec = CONTAINER_OF(job, struct cec, job);
	bool devices_changed = device_watch_drain(cec->watch);
	apply_request(cec);
	if (devices_changed && cec->request.enabled && cec->fd < 0)
		open_adapter(cec);

	struct pollfd adapter = {cec->fd, POLLIN | POLLPRI};
	if (poll(&adapter, 1, 0) > 0)
		serve_adapter(cec, adapter.revents);
	else if (monotonic_ns() >= attempt_due_ns(cec))
		attempt(cec);
}

struct cec *cec_create(struct error *error)
{
	struct cec *cec = allocate(1, sizeof(*cec), error);
	if (!cec)
		return NULL;
	*cec = (struct cec){{JOB_SERVICE, run, .mailbox = &cec->mailbox},
	                    .reported = CEC_NO_ADAPTER,
	                    .state = CEC_NO_ADAPTER,
	                    .fd = -1};
	if (mailbox_init(&cec->mailbox, error) &&
	    (cec->watch = device_watch_create(1 << DEVICE_CEC, error)))
		return cec;
	cec_destroy(cec);
	return NULL;
}

void cec_destroy(struct cec *cec)
{
	if (!cec)
		return;
	job_stop(&cec->job);
	close_adapter(cec);
	device_watch_destroy(cec->watch);
	mailbox_finish(&cec->mailbox);
	free(cec);
}

static void submit(struct cec *cec)
{
	cec->busy = true;
	job_submit(&cec->job);
}

static bool requests_equal(struct cec_request a, struct cec_request b)
{
	return a.enabled == b.enabled && a.on == b.on && a.card_number == b.card_number &&
	       a.connector_id == b.connector_id;
}

void cec_prepare(struct cec *cec, struct cec_request request, struct pollfd fds[CEC_FD_COUNT])
{
	if (!cec->busy && !requests_equal(request, cec->wanted)) {
		cec->wanted = request;
		submit(cec);
	}
	fds[0] = (struct pollfd){cec->mailbox.fd, POLLIN};
	fds[1] = (struct pollfd){cec->busy ? -1 : cec->fd, POLLIN | POLLPRI};
	fds[2] = (struct pollfd){cec->busy ? -1 : device_watch_fd(cec->watch), POLLIN};
}

int64_t cec_deadline(const struct cec *cec)
{
	return cec->busy ? TIME_NEVER : attempt_due_ns(cec);
}

enum cec_state cec_dispatch(struct cec *cec, const struct pollfd fds[CEC_FD_COUNT])
{
	if (fds[0].revents && mailbox_collect(&cec->mailbox) && !job_is_busy(&cec->job)) {
		cec->busy = false;
		cec->reported = cec->state;
	} else if (fds[1].revents || fds[2].revents || monotonic_ns() >= cec_deadline(cec)) {
		submit(cec);
	}
	return cec->reported;
}
