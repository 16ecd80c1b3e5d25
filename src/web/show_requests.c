#include <pthread.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "config.h"
#include "daemon/client.h"
#include "daemon/control.h"
#include "show/default_show.h"
#include "web/handlers.h"
#include "web/media_path.h"
#include "web/show_check.h"
#include "web/show_file.h"
#include "web/subprocess.h"
#include "web/versions.h"

#define TEXT_TYPE "text/plain; charset=utf-8"

static pthread_mutex_t save_lock = PTHREAD_MUTEX_INITIALIZER;

static struct entity_tag tag_of(const char *text, size_t length)
{
	unsigned char digest[crypto_generichash_BYTES_MIN];
	char hex[2 * sizeof(digest) + 1];
	crypto_generichash(digest, sizeof(digest), (const unsigned char *)text, length, NULL, 0);
	struct entity_tag tag;
	snprintf(tag.text, sizeof(tag.text), "\"%s\"",
	         sodium_bin2hex(hex, sizeof(hex), digest, sizeof(digest)));
	return tag;
}

struct reply site_get(const struct request *request)
{
	char host[HOST_NAME_MAX + 1] = "", file[PATH_MAX], folder[PATH_MAX];
	struct error error;
	gethostname(host, sizeof(host) - 1);
	if (!show_locate(request->site->config, file, folder, &error))
		return reply_failure(&error);
	return reply_json(HTTP_OK,
	                  json_pack("{so so so ss}", "host", control_text(host), "media_folder",
	                            control_text(request->site->media), "show_folder",
	                            control_text(folder), "version", VITRINE_VERSION));
}

struct reply keys_get(const struct request *request)
{
	struct subprocess_output output;
	if (!subprocess_run(request->site, (const char *[]){"list", "--json", NULL}, "", &output))
		return reply_error(HTTP_INTERNAL_ERROR, "%s", output.complaint.message);
	json_t *lists = json_loadb(output.bytes, output.size, 0, NULL);
	subprocess_output_finish(&output);
	return reply_json(HTTP_OK, lists);
}

struct reply show_get(const struct request *request)
{
	struct error error;
	size_t length;
	char *text = show_file_read(request->site, &length, &error);
	if (!text)
		return reply_failure(&error);
	struct entity_tag tag = tag_of(text, length);
	return reply_with(reply_bytes(TEXT_TYPE, text, length), "ETag", tag.text);
}

static bool passes(const struct request *request, json_t *problems)
{
	struct show *show = show_check(request->site, request->body, request->body_size, problems);
	bool passed = show;
	show_unref(show);
	return passed;
}

struct reply check_post(const struct request *request)
{
	json_t *problems = json_array();
	bool ok = passes(request, problems);
	return reply_json(HTTP_OK,
	                  json_pack("{sb so so sb}", "ok", ok, "problems", problems, "sections",
	                            show_outline(request->body, request->body_size), "built_in",
	                            is_default_show(request->body, request->body_size)));
}

static struct reply replace(const struct request *request, const char *old, size_t old_length)
{
	struct entity_tag tag = tag_of(old, old_length);
	if (!request_may_change(request, tag.text))
		return reply_error(HTTP_PRECONDITION_FAILED, "the show has been changed since it was read");
	struct error error;
	bool differs = old_length != request->body_size || memcmp(old, request->body, old_length) != 0;
	if ((differs && !versions_keep(request->site->state, old, old_length, &error)) ||
	    !show_file_write(request->site, old, request->body, &error))
		return reply_failure(&error);
	return NO_REPLY;
}

static struct reply save(const struct request *request)
{
	struct error error;
	size_t length;
	pthread_mutex_lock(&save_lock);
	char *old = show_file_read(request->site, &length, &error);
	struct reply reply = old ? replace(request, old, length) : reply_failure(&error);
	pthread_mutex_unlock(&save_lock);
	free(old);
	return reply;
}

/* Null, or why the daemon has not taken up the file. It will when it next starts. */
static json_t *reload(const struct site *site)
{
	struct error error;
	json_t *command = json_pack("{ss}", "command", "reload");
	json_t *answer = client_call(site->socket, command, NULL, &error);
	json_t *cause = answer ? json_null() : control_text(error.message);
	json_decref(answer);
	json_decref(command);
	return cause;
}

struct reply show_put(const struct request *request)
{
	json_t *problems = json_array();
	if (!passes(request, problems))
		return reply_json(HTTP_UNPROCESSABLE,
		                  json_pack("{ss so}", "error", "the show has mistakes, and was not saved",
		                            "problems", problems));
	struct reply reply = save(request);
	if (reply.status) {
		json_decref(problems);
		return reply;
	}
	log_info("saved %s", request->site->config);
	struct entity_tag tag = tag_of(request->body, request->body_size);
	json_t *result =
		json_pack("{so so}", "problems", problems, "reload_error", reload(request->site));
	return reply_with(reply_json(HTTP_OK, result), "ETag", tag.text);
}

struct reply versions_get(const struct request *request)
{
	return reply_json(HTTP_OK, versions_list(request->site->state));
}

struct reply version_get(const struct request *request)
{
	struct error error;
	size_t length;
	char *text = versions_read(request->site->state, request->rest, &length, &error);
	return text ? reply_bytes(TEXT_TYPE, text, length) : reply_failure(&error);
}
