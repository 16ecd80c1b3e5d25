#include "display/cec.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/cec-funcs.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/log.h"
#include "base/task.h"
#include "base/thread.h"
#include "base/time.h"

/* A TV that was plugged in with us may take a minute to listen. */
#define ATTEMPTS 30
#define ATTEMPT_INTERVAL_NS (3 * NS_PER_S)

struct request {
	int card_number;
	uint32_t connector_id;
	bool on, quit;
};

struct cec {
	pthread_t thread;
	int wakeup_fd;
	pthread_mutex_t mutex;
	struct request posted;
	atomic_int state;

	/* The thread's own. */
	struct device_watch *watch;
	struct request request;
	int fd;
	int attempts_left;
	int64_t next_attempt_ns;
};

/* 0 if the adapter is not for our connector. */
static int adapter_score(int fd, const struct request *request)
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

static int open_best_adapter(const struct request *request)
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
	atomic_store(&cec->state, CEC_NO_ADAPTER);
}

static void begin_attempts(struct cec *cec)
{
	cec->attempts_left = ATTEMPTS;
	cec->next_attempt_ns = 0;
	if (cec->fd >= 0)
		atomic_store(&cec->state, CEC_NO_ANSWER);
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
		atomic_store(&cec->state, CEC_ACKNOWLEDGED);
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

static void take_request(struct cec *cec)
{
	struct request old = cec->request;
	pthread_mutex_lock(&cec->mutex);
	cec->request = cec->posted;
	pthread_mutex_unlock(&cec->mutex);

	bool moved = cec->request.card_number != old.card_number ||
	             cec->request.connector_id != old.connector_id;
	if (moved && (cec->fd < 0 || adapter_score(cec->fd, &cec->request) == 0)) {
		close_adapter(cec);
		open_adapter(cec);
	} else if (cec->request.on != old.on) {
		begin_attempts(cec);
	}
}

static void *run(void *argument)
{
	struct cec *cec = argument;
	open_adapter(cec);
	while (!cec->request.quit) {
		bool trying = cec->fd >= 0 && cec->attempts_left > 0;
		struct pollfd fds[] = {
			{cec->fd, POLLIN | POLLPRI},
			{cec->wakeup_fd, POLLIN},
			{device_watch_fd(cec->watch), POLLIN},
		};
		poll_until(fds, LENGTH_OF(fds), trying ? cec->next_attempt_ns : TIME_NEVER);
		if (fds[0].revents) {
			serve_adapter(cec, fds[0].revents);
		} else if (wakeup_clear(cec->wakeup_fd)) {
			take_request(cec);
		} else if (fds[2].revents) {
			device_watch_drain(cec->watch);
			if (cec->fd < 0)
				open_adapter(cec);
		} else if (trying && monotonic_ns() >= cec->next_attempt_ns) {
			attempt(cec);
		}
	}
	close_adapter(cec);
	return NULL;
}

static void free_cec(struct cec *cec)
{
	device_watch_destroy(cec->watch);
	if (cec->wakeup_fd >= 0)
		close(cec->wakeup_fd);
	pthread_mutex_destroy(&cec->mutex);
	free(cec);
}

static struct request request_for(const struct panel_identity *panel, bool on)
{
	return (struct request){panel->device.number, panel->connector_id, on};
}

struct cec *cec_create(const struct panel_identity *panel, bool on, struct error *error)
{
	struct cec *cec = allocate(1, sizeof(*cec), error);
	if (!cec)
		return NULL;
	pthread_mutex_init(&cec->mutex, NULL);
	cec->request = cec->posted = request_for(panel, on);
	cec->wakeup_fd = wakeup_create(error);
	if (cec->wakeup_fd >= 0)
		cec->watch = device_watch_create(1 << DEVICE_CEC, error);
	if (cec->watch && thread_start(&cec->thread, run, cec, error))
		return cec;
	free_cec(cec);
	return NULL;
}

static void post(struct cec *cec, struct request request)
{
	pthread_mutex_lock(&cec->mutex);
	cec->posted = request;
	pthread_mutex_unlock(&cec->mutex);
	wakeup_signal(cec->wakeup_fd);
}

void cec_destroy(struct cec *cec)
{
	if (!cec)
		return;
	struct request last = cec->posted;
	last.quit = true;
	post(cec, last);
	pthread_join(cec->thread, NULL);
	free_cec(cec);
}

void cec_update(struct cec *cec, const struct panel_identity *panel, bool on)
{
	post(cec, request_for(panel, on));
}

enum cec_state cec_state(const struct cec *cec)
{
	return (enum cec_state)atomic_load(&cec->state);
}
