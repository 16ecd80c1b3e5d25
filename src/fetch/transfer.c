#include "fetch/transfer.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/time.h"
#include "config.h"
#include "fetch/headers.h"

#define CONNECT_TIMEOUT_S 10L
/* A server that sends less than this, for this long, has stalled. */
#define STALL_BYTES_PER_S 100L
#define STALL_S 20L
#define URL_FLAGS (CURLU_ALLOW_SPACE | CURLU_URLENCODE)

struct transfer {
	const struct fetch_request *request;
	struct fetch_reply *reply;
	struct error *error;
	int body_fd;
	int64_t deadline_ns;

	network_classifier *classify;
	struct ifaddrs *interfaces;
	enum network innermost; /* that the next connection may reach */

	CURL *curl;
	CURLU *first_url, *url;

	/* Of the request that is under way. */
	enum network network;
	bool was_barred, is_too_large, has_skipped_body;
};

static long status_of(const struct transfer *transfer)
{
	long status = 0;
	curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
	return status;
}

static const char *header_of(const struct transfer *transfer, const char *name)
{
	struct curl_header *header;
	return curl_easy_header(transfer->curl, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK
	           ? header->value
	           : "";
}

static bool has_whole_body(long status)
{
	return status == 200 || status == 203 || status == 204;
}

/* The number that is about to be dialled is what counts, whatever name led to it. */
static curl_socket_t open_socket(void *context, curlsocktype purpose UNUSED,
                                 struct curl_sockaddr *host)
{
	struct transfer *transfer = context;
	enum network network = transfer->classify(&host->addr, transfer->interfaces);
	if (network > transfer->innermost) {
		transfer->was_barred = true;
		return CURL_SOCKET_BAD;
	}
	/* A name with numbers on both sides is trusted only as far as the outer one. */
	if (network < transfer->network)
		transfer->network = network;
	return socket(host->family, host->socktype | SOCK_CLOEXEC, host->protocol);
}

/* It gets the bytes after any decompression, so the limit holds for those. */
static size_t write_body(char *bytes, size_t one UNUSED, size_t size, void *context)
{
	struct transfer *transfer = context;
	curl_off_t announced = 0;
	curl_easy_getinfo(transfer->curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &announced);
	transfer->has_skipped_body = !has_whole_body(status_of(transfer));
	if (transfer->has_skipped_body)
		return 0;
	transfer->reply->size += (int64_t)size;
	transfer->is_too_large =
		max_int64(transfer->reply->size, announced) > transfer->request->max_bytes;
	return !transfer->is_too_large &&
	               send(transfer->body_fd, bytes, size, MSG_NOSIGNAL) == (ssize_t)size
	           ? size
	           : 0;
}

static int check_still_wanted(void *context, curl_off_t total UNUSED, curl_off_t done UNUSED,
                              curl_off_t upload_total UNUSED, curl_off_t uploaded UNUSED)
{
	const struct transfer *transfer = context;
	return poll(&(struct pollfd){transfer->body_fd}, 1, 0) > 0;
}

static bool part_is(CURLU *url, CURLUPart part, const char *text)
{
	char *own = NULL;
	bool same = text && curl_url_get(url, part, &own, CURLU_DEFAULT_PORT) == CURLUE_OK &&
	            strcasecmp(own, text) == 0;
	curl_free(own);
	return same;
}

static bool share_part(CURLU *a, CURLU *b, CURLUPart part)
{
	char *text = NULL;
	curl_url_get(a, part, &text, CURLU_DEFAULT_PORT);
	bool same = part_is(b, part, text);
	curl_free(text);
	return same;
}

/* The server that the owner named, or the same one after it has asked for https. */
static bool may_see_secrets(const struct transfer *transfer)
{
	CURLU *first = transfer->first_url, *url = transfer->url;
	return share_part(first, url, CURLUPART_HOST) &&
	       (share_part(first, url, CURLUPART_PORT) ||
	        (part_is(first, CURLUPART_PORT, "80") && part_is(url, CURLUPART_PORT, "443") &&
	         part_is(url, CURLUPART_SCHEME, "https")));
}

static bool list_headers(const struct transfer *transfer, struct curl_slist **list)
{
	const struct fetch_request *request = transfer->request;
	return headers_add(list, "If-None-Match", request->validators.etag, transfer->error) &&
	       headers_add(list, "If-Modified-Since", request->validators.modified, transfer->error) &&
	       (!*request->header_file || !may_see_secrets(transfer) ||
	        headers_add_file(list, request->header_file, transfer->error));
}

static bool set_options(struct transfer *transfer, const struct curl_slist *headers)
{
	CURL *curl = transfer->curl;
	const char *contact = transfer->request->contact, *authorities = getenv("SSL_CERT_FILE");
	char agent[ADDRESS_CONTACT_BYTES + 64];
	snprintf(agent, sizeof(agent), "Vitrine/" VITRINE_VERSION " (sign player%s%s)",
	         *contact ? "; " : "", contact);
	long left_ms = (long)max_int64((transfer->deadline_ns - monotonic_ns()) / NS_PER_MS, 1);
	/* Through a proxy there would be no telling where a host lies. */
	return (!curl_easy_setopt(curl, CURLOPT_PROXY, "") &&
	        !curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https") &&
	        !curl_easy_setopt(curl, CURLOPT_CURLU, transfer->url) &&
	        !curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers) &&
	        !curl_easy_setopt(curl, CURLOPT_USERAGENT, agent) &&
	        !curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "") &&
	        (!authorities || !curl_easy_setopt(curl, CURLOPT_CAINFO, authorities)) &&
	        !curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L) &&
	        !curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, left_ms) &&
	        !curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, CONNECT_TIMEOUT_S) &&
	        !curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, STALL_BYTES_PER_S) &&
	        !curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, STALL_S) &&
	        !curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, open_socket) &&
	        !curl_easy_setopt(curl, CURLOPT_OPENSOCKETDATA, transfer) &&
	        !curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, write_body) &&
	        !curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer) &&
	        !curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, check_still_wanted) &&
	        !curl_easy_setopt(curl, CURLOPT_XFERINFODATA, transfer) &&
	        !curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L)) ||
	       error_set(transfer->error, "libcurl lacks something that is needed");
}

/* In words of our own or fixed ones: libcurl's detailed messages may quote the address. */
static bool explain(struct transfer *transfer, CURLcode code)
{
	struct error *error = transfer->error;
	long system_code = 0, sent = 0;
	curl_easy_getinfo(transfer->curl, CURLINFO_OS_ERRNO, &system_code);
	curl_easy_getinfo(transfer->curl, CURLINFO_REQUEST_SIZE, &sent);
	if (transfer->is_too_large)
		return error_set(error, "is larger than the limit of %d MiB",
		                 (int)(transfer->request->max_bytes >> 20));
	if (transfer->was_barred && code == CURLE_COULDNT_CONNECT)
		return error_set(error, "refused to be led from a %s",
		                 transfer->innermost < NETWORK_PRIVATE
		                     ? "public host to a private one"
		                     : "private host to a loopback or link-local one");
	if (sent == 0 && transfer->reply->status == 0)
		transfer->reply->outcome = FETCH_UNREACHABLE;
	switch (code) {
	case CURLE_COULDNT_RESOLVE_HOST:
		return error_set(error, "cannot find the host: its name is wrong, or the network is down");
	case CURLE_COULDNT_CONNECT:
		return system_code ? error_set_errno(error, (int)system_code, "cannot connect")
		                   : error_set(error, "cannot connect");
	case CURLE_OPERATION_TIMEDOUT:
		return error_set(error, sent ? "the server is too slow" : "the host does not answer");
	case CURLE_PEER_FAILED_VERIFICATION:
		return error_set(error, "the server's certificate is not valid: it may be unknown or "
		                        "expired, the clock may be wrong, or the network may want a login");
	case CURLE_PARTIAL_FILE:
		return error_set(error, "the reply was cut short");
	default:
		return error_set(error, "%s", curl_easy_strerror(code));
	}
}

/* Each has a handle of its own, so that no connection or credential passes to the next host. */
static bool make_request(struct transfer *transfer)
{
	curl_easy_cleanup(transfer->curl);
	if (!(transfer->curl = curl_easy_init()))
		return error_no_memory(transfer->error);
	transfer->network = transfer->innermost;
	transfer->was_barred = transfer->has_skipped_body = false;
	struct curl_slist *headers = NULL;
	bool done = list_headers(transfer, &headers) && set_options(transfer, headers);
	if (done) {
		CURLcode code = curl_easy_perform(transfer->curl);
		done = code == CURLE_OK || transfer->has_skipped_body || explain(transfer, code);
	}
	curl_slist_free_all(headers);
	transfer->innermost = transfer->network;
	transfer->reply->network = transfer->network;
	transfer->reply->status = (uint32_t)status_of(transfer);
	return done;
}

/* `text` may be relative to the URL so far. */
static bool go_to(struct transfer *transfer, const char *text)
{
	char secure[ADDRESS_URL_BYTES];
	if (strncasecmp(text, "webcal:", strlen("webcal:")) == 0) {
		snprintf(secure, sizeof(secure), "https%s", strchr(text, ':'));
		text = secure;
	}
	CURLUcode code = curl_url_set(transfer->url, CURLUPART_URL, text, URL_FLAGS);
	if (code != CURLUE_OK && code != CURLUE_UNSUPPORTED_SCHEME)
		return error_set(transfer->error, "the address is malformed: %s", curl_url_strerror(code));
	return (code == CURLUE_OK && (part_is(transfer->url, CURLUPART_SCHEME, "https") ||
	                              part_is(transfer->url, CURLUPART_SCHEME, "http"))) ||
	       error_set(transfer->error, "only http and https are fetched");
}

static bool follow_redirect(struct transfer *transfer)
{
	bool was_secure = part_is(transfer->url, CURLUPART_SCHEME, "https");
	if (!go_to(transfer, header_of(transfer, "Location")))
		return error_prefix(transfer->error, "refused a redirect");
	return !was_secure || part_is(transfer->url, CURLUPART_SCHEME, "https") ||
	       error_set(transfer->error, "refused a redirect from https to http");
}

static bool is_redirect(const struct transfer *transfer)
{
	uint32_t status = transfer->reply->status;
	return ((status >= 301 && status <= 303) || status == 307 || status == 308) &&
	       *header_of(transfer, "Location");
}

static bool reach_last_server(struct transfer *transfer)
{
	const struct fetch_request *request = transfer->request;
	if (!(transfer->url = curl_url()))
		return error_no_memory(transfer->error);
	if ((*request->base && !go_to(transfer, request->base)) || !go_to(transfer, request->url))
		return false;
	if (!(transfer->first_url = curl_url_dup(transfer->url)))
		return error_no_memory(transfer->error);
	for (int redirects = 0; make_request(transfer); redirects++) {
		if (!is_redirect(transfer))
			return true;
		if (redirects == TRANSFER_MAX_REDIRECTS)
			return error_set(transfer->error, "is redirected more than %d times", redirects);
		if (!follow_redirect(transfer))
			break;
	}
	return false;
}

/* By the server's own clock, since this machine's may be wrong. */
static int64_t seconds_until(const struct transfer *transfer, const char *name)
{
	time_t then = curl_getdate(header_of(transfer, name), NULL);
	time_t now = curl_getdate(header_of(transfer, "Date"), NULL);
	return then < 0 ? 0 : max_int64((int64_t)then - (now < 0 ? time(NULL) : now), 0);
}

/* Part of a value would be worse than none. */
static void keep_header(const struct transfer *transfer, const char *name, char *place, size_t size)
{
	if ((size_t)snprintf(place, size, "%s", header_of(transfer, name)) >= size)
		*place = '\0';
}

static const char *meaning_of(uint32_t status)
{
	switch (status) {
	case 401:
	case 403:
		return ": access is denied";
	case 404:
	case 410:
		return ": there is no such file";
	case 429:
		return ": it is asked too often";
	case 511:
		return ": the network wants a login";
	default:
		return status >= 500 ? ": it is in trouble" : "";
	}
}

static void read_answer(const struct transfer *transfer)
{
	struct fetch_reply *reply = transfer->reply;
	const struct validators *asked = &transfer->request->validators;
	bool is_unchanged = reply->status == 304 && (*asked->etag || *asked->modified);
	if (!is_unchanged && !has_whole_body(reply->status)) {
		const char *retry = header_of(transfer, "Retry-After");
		reply->wait_s = retry[strspn(retry, "0123456789")] ? seconds_until(transfer, "Retry-After")
		                                                   : strtoll(retry, NULL, 10);
		error_set(transfer->error, "the server answered %u%s", reply->status,
		          meaning_of(reply->status));
		return;
	}
	reply->outcome = is_unchanged ? FETCH_UNCHANGED : FETCH_BODY;
	reply->wait_s = seconds_until(transfer, "Expires");
	keep_header(transfer, "ETag", reply->validators.etag, FETCH_VALIDATOR_BYTES);
	keep_header(transfer, "Last-Modified", reply->validators.modified, FETCH_VALIDATOR_BYTES);
	keep_header(transfer, "Content-Type", reply->content_type, PROTOCOL_TYPE_BYTES);
}

void transfer_run(const struct fetch_request *request, int body_fd, network_classifier *classify,
                  struct fetch_reply *reply)
{
	*reply = (struct fetch_reply){PROTOCOL_VERSION, FETCH_FAILED};
	struct transfer transfer = {request,
	                            reply,
	                            &reply->error,
	                            body_fd,
	                            monotonic_ns() + request->timeout_s * NS_PER_S,
	                            classify,
	                            .innermost = (enum network)request->innermost};
	if (getifaddrs(&transfer.interfaces) != 0)
		transfer.interfaces = NULL;
	if (reach_last_server(&transfer))
		read_answer(&transfer);
	curl_easy_cleanup(transfer.curl);
	curl_url_cleanup(transfer.url);
	curl_url_cleanup(transfer.first_url);
	if (transfer.interfaces)
		freeifaddrs(transfer.interfaces);
}
