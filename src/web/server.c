#include "web/server.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/control.h"
#include "show/show.h"
#include "web/handlers.h"
#include "web/login.h"
#include "web/origin.h"
#include "web/subprocess.h"
#include "web/upload.h"

#define MAX_CONNECTIONS 128
#define MAX_CONNECTIONS_OF_ONE_ADDRESS 48
/*
 * This also runs while a request waits for the card, or behind every other connection's password.
 * libmicrohttpd 1.0 cannot pause it for a connection that has its own thread.
 */
#define IDLE_TIMEOUT_S 180
#define CONNECTION_BYTES (128 << 10)
#define STACK_BYTES (1 << 20)
#define SMALL_BODY_BYTES CONTROL_MAX_REQUEST_BYTES

static const struct route {
	const char *method;
	const char *path; /* one that ends with a slash also takes all below it */
	handler *handle;
	size_t max_body_bytes;
	bool is_public;
	bool is_upload;
} routes[] = {
	{"POST", "/api/login", login_begin, SMALL_BODY_BYTES, .is_public = true},
	{"DELETE", "/api/login", login_end, .is_public = true},
	{"GET", "/api/site", site_get},
	{"GET", "/api/status", status_get},
	{"POST", "/api/command", command_post, SMALL_BODY_BYTES},
	{"GET", "/api/screenshot", screenshot_get},
	{"GET", "/api/media/", media_get},
	{"PUT", "/api/media/", upload_finish, .is_upload = true},
	{"DELETE", "/api/media/", media_delete},
	{"POST", "/api/rename", rename_post, SMALL_BODY_BYTES},
	{"POST", "/api/undelete", undelete_post, SMALL_BODY_BYTES},
	{"GET", "/api/thumbnail/", thumbnail_get},
	{"GET", "/api/show", show_get},
	{"PUT", "/api/show", show_put, SHOW_MAX_BYTES},
	{"POST", "/api/check", check_post, SHOW_MAX_BYTES},
	{"POST", "/api/preview", preview_post, SHOW_MAX_BYTES},
	{"GET", "/api/versions", versions_get},
	{"GET", "/api/versions/", version_get},
	{"GET", "/api/keys", keys_get},
	{"GET", "/api/effect/", effect_get},
};

static const struct route page_route = {"GET", "/", page_get, .is_public = true};

/* One request, from its headers to its reply. */
struct exchange {
	struct request request;
	const struct route *route;
	char *body;
	struct reply refusal; /* that came up in the middle of the body, and waits for its end */
};

/* What follows the route's path, or NULL if it is another's. */
static const char *rest_of(const struct route *route, const char *path)
{
	size_t length = strlen(route->path);
	bool is_folder = route->path[length - 1] == '/';
	if (strncmp(path, route->path, length - is_folder) != 0)
		return NULL;
	path += length - is_folder;
	return !*path ? path : is_folder && *path == '/' ? path + 1 : NULL;
}

static struct reply choose_route(struct exchange *exchange)
{
	struct request *request = &exchange->request;
	const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
	bool is_api = strncmp(request->rest, "/api/", 5) == 0, is_known = false;
	for (size_t i = 0; i < (is_api ? LENGTH_OF(routes) : 1); i++) {
		const struct route *route = is_api ? &routes[i] : &page_route;
		const char *rest = rest_of(route, request->rest);
		is_known |= rest != NULL;
		if (rest && strcmp(route->method, method) == 0) {
			exchange->route = route;
			request->rest = rest;
			return route->is_public ? NO_REPLY : login_require(request);
		}
	}
	return is_known ? reply_error(HTTP_METHOD_NOT_ALLOWED, "that method does not apply here")
	                : reply_error(HTTP_NOT_FOUND, "there is no such request");
}

static struct reply too_large(const struct route *route)
{
	return reply_error(HTTP_TOO_LARGE, "the request is larger than %zu bytes",
	                   route->max_body_bytes);
}

/* All that can be refused before any of the body is read. */
static struct reply begin(struct exchange *exchange)
{
	struct request *request = &exchange->request;
	struct reply reply = origin_check(request);
	if (reply.status || (reply = login_require_setup(request)).status ||
	    (reply = choose_route(exchange)).status)
		return reply;
	if (exchange->route->is_upload)
		return upload_begin(request);
	const char *length = request_header(request, "Content-Length");
	return length && strtoull(length, NULL, 10) > exchange->route->max_body_bytes
	           ? too_large(exchange->route)
	           : NO_REPLY;
}

static struct reply receive(struct exchange *exchange, const char *bytes, size_t size)
{
	struct request *request = &exchange->request;
	if (exchange->route->is_upload)
		return upload_write(request, bytes, size);
	if (size > exchange->route->max_body_bytes - request->body_size)
		return too_large(exchange->route);
	char *body = realloc(exchange->body, request->body_size + size + 1);
	if (!body)
		return (struct reply){HTTP_INTERNAL_ERROR};
	memcpy(body + request->body_size, bytes, size);
	request->body_size += size;
	body[request->body_size] = '\0';
	request->body = exchange->body = body;
	return NO_REPLY;
}

static enum MHD_Result send_reply(struct MHD_Connection *connection, struct reply reply)
{
	if (reply.response && !MHD_get_response_header(reply.response, "Content-Security-Policy"))
		reply = reply_with(reply, "Content-Security-Policy",
		                   "sandbox; default-src 'none'; frame-ancestors 'none'");
	reply = reply_with(reply, "X-Content-Type-Options", "nosniff");
	reply = reply_with(reply, "Cross-Origin-Resource-Policy", "same-origin");
	reply = reply_with(reply, "Referrer-Policy", "same-origin");
	reply = reply_with(reply, "Cache-Control", "no-store");
	if (!reply.response)
		return MHD_NO;
	enum MHD_Result result = MHD_queue_response(connection, reply.status, reply.response);
	MHD_destroy_response(reply.response);
	return result;
}

/* This is called for the headers, for each piece of the body, and at the end. */
static enum MHD_Result on_request(void *site, struct MHD_Connection *connection, const char *path,
                                  const char *method, UNUSED const char *version, const char *bytes,
                                  size_t *size, void **context)
{
	struct exchange *exchange = *context;
	if (!exchange) {
		if (!(*context = exchange = calloc(1, sizeof(*exchange))))
			return MHD_NO;
		exchange->request = (struct request){site, connection, method, path, ""};
		struct reply reply = begin(exchange);
		exchange->refusal.status = reply.status;
		return reply.status ? send_reply(connection, reply) : MHD_YES;
	}
	if (*size > 0) {
		if (!exchange->refusal.status)
			exchange->refusal = receive(exchange, bytes, *size);
		*size = 0;
		return MHD_YES;
	}
	struct reply reply = exchange->refusal;
	exchange->refusal.response = NULL;
	return send_reply(connection,
	                  reply.status ? reply : exchange->route->handle(&exchange->request));
}

static void on_end(UNUSED void *site, UNUSED struct MHD_Connection *connection, void **context,
                   UNUSED enum MHD_RequestTerminationCode code)
{
	struct exchange *exchange = *context;
	if (!exchange)
		return;
	if (exchange->refusal.response)
		MHD_destroy_response(exchange->refusal.response);
	upload_destroy(exchange->request.upload);
	free(exchange->body);
	free(exchange);
	*context = NULL;
}

/* %00 would cut a name short unnoticed, so it becomes a character that no name may have. */
static size_t unescape(UNUSED void *site, UNUSED struct MHD_Connection *connection, char *text)
{
	size_t length = MHD_http_unescape(text);
	for (char *nul; (nul = memchr(text, '\0', length));)
		*nul = '\x7f';
	return length;
}

struct MHD_Daemon *server_start(const struct site *site, int listener,
                                const struct certificate *certificate, struct error *error)
{
	struct MHD_OptionItem options[] = {
		{MHD_OPTION_LISTEN_SOCKET, listener},
		{MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS},
		{MHD_OPTION_PER_IP_CONNECTION_LIMIT, MAX_CONNECTIONS_OF_ONE_ADDRESS},
		{MHD_OPTION_CONNECTION_TIMEOUT, IDLE_TIMEOUT_S},
		{MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES},
		{MHD_OPTION_THREAD_STACK_SIZE, STACK_BYTES},
		{site->uses_tls ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0, certificate->chain},
		{MHD_OPTION_HTTPS_MEM_KEY, 0, certificate->key},
		{MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"},
		{MHD_OPTION_END},
	};
	unsigned flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC |
	                 (site->uses_tls ? MHD_USE_TLS : 0);
	struct MHD_Daemon *server = MHD_start_daemon(
		flags, 0, NULL, NULL, on_request, (void *)site, MHD_OPTION_NOTIFY_COMPLETED, on_end, NULL,
		MHD_OPTION_UNESCAPE_CALLBACK, unescape, NULL, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
	if (!server)
		error_set(error, "cannot start the server%s",
		          site->uses_tls ? ": are the certificate and its key a pair, in PEM form?" : "");
	return server;
}

void server_stop(struct MHD_Daemon *server)
{
	subprocess_stop();
	MHD_stop_daemon(server);
}
