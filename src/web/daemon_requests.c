#include <unistd.h>

#include "daemon/client.h"
#include "daemon/command_table.h"
#include "web/handlers.h"
#include "web/jpeg.h"

#define SCREENSHOT_SIDE 1280

static json_t *ask(const struct request *request, enum command_id command, int *fd,
                   struct error *error)
{
	json_t *question = json_pack("{ss ss*}", "command", command_table[command].name, "display",
	                             request_argument(request, "display"));
	json_t *answer = client_call(request->site->socket, question, fd, error);
	json_decref(question);
	return answer;
}

/* Tells a daemon that said no from one that is not there. */
static struct reply refusal(const struct request *request, const struct error *error)
{
	struct error unused;
	json_t *question = json_pack("{ss}", "command", "status");
	json_t *answer = client_call(request->site->socket, question, NULL, &unused);
	enum http_status status = answer ? HTTP_UNPROCESSABLE : HTTP_UNAVAILABLE;
	json_decref(answer);
	json_decref(question);
	return reply_error(status, "%s", error->message);
}

struct reply status_get(const struct request *request)
{
	struct error error;
	json_t *status = ask(request, COMMAND_STATUS, NULL, &error);
	return status ? reply_json(HTTP_OK, status) : refusal(request, &error);
}

struct reply command_post(const struct request *request)
{
	json_t *command = request_json(request), *answer;
	struct error error;
	enum command_id id;
	struct reply reply;
	if (!json_is_object(command))
		reply = reply_error(HTTP_BAD_REQUEST, "the request is not a JSON object");
	else if (!command_identify(command, 0, &id, &error))
		reply = reply_error(HTTP_BAD_REQUEST, "%s", error.message);
	else if ((answer = client_call(request->site->socket, command, NULL, &error)))
		reply = reply_json(HTTP_OK, answer);
	else
		reply = refusal(request, &error);
	json_decref(command);
	return reply;
}

struct reply screenshot_get(const struct request *request)
{
	struct error error;
	int fd = -1, degrees = 0;
	json_t *status = ask(request, COMMAND_STATUS, NULL, &error);
	json_t *answer = status ? ask(request, COMMAND_SCREENSHOT, &fd, &error) : NULL;
	json_unpack(status, "{s{si}}", "display", "rotate", &degrees);

	struct surface panel;
	void *jpeg = NULL;
	size_t size = 0;
	if (answer && client_map_screenshot(&panel, answer, fd, &error)) {
		jpeg = jpeg_of_panel(&panel, (enum rotation)(degrees / 90 & 3), SCREENSHOT_SIDE, &size,
		                     &error);
		client_unmap_screenshot(&panel);
	}
	if (fd >= 0)
		close(fd);
	json_decref(answer);
	json_decref(status);
	return jpeg ? reply_bytes(JPEG_TYPE, jpeg, size) : refusal(request, &error);
}
