#include "web/login.h"

#include <netinet/in.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "base/log.h"
#include "base/time.h"
#include "daemon/control.h"
#include "web/password.h"

#define COOKIE "vitrine"
#define MAX_LOGINS 32
#define LOGIN_LIFE_S (30 * 86400)

#define MAX_GUESSERS 256
#define FREE_GUESSES 5
#define LONGEST_WAIT_S 60
/* Every wrong password holds up all attempts for this long, from however many addresses. */
#define WRONG_PASSWORD_NS (400 * NS_PER_MS)

struct login {
	char token[2 * 32 + 1];
	struct password_hash hash; /* a new password ends it */
	int64_t ends_ns;
};

struct guesser {
	struct in6_addr address;
	int failures;
	int64_t waits_until_ns;
};

static pthread_mutex_t logins_lock = PTHREAD_MUTEX_INITIALIZER;
static struct login logins[MAX_LOGINS];

/* One attempt at a time, which also bounds the memory that hashing takes. */
static pthread_mutex_t attempt_lock = PTHREAD_MUTEX_INITIALIZER;
static struct guesser guessers[MAX_GUESSERS];
/* Of the right password, so that a script does not pay for the slow hash with each request. */
static unsigned char known_digest[crypto_generichash_BYTES];

static struct in6_addr address_of(const struct request *request)
{
	const struct sockaddr *peer =
		MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
			->client_addr;
	struct in6_addr address = {0};
	if (peer->sa_family == AF_INET6)
		address = ((const struct sockaddr_in6 *)peer)->sin6_addr;
	else
		memcpy(&address, &((const struct sockaddr_in *)peer)->sin_addr, sizeof(struct in_addr));
	return address;
}

/* A new one takes the place of the one that failed longest ago. */
static struct guesser *find_guesser(struct in6_addr address)
{
	struct guesser *oldest = guessers;
	for (struct guesser *each = guessers; each < guessers + MAX_GUESSERS; each++) {
		if (memcmp(&each->address, &address, sizeof(address)) == 0)
			return each;
		if (each->waits_until_ns < oldest->waits_until_ns)
			oldest = each;
	}
	*oldest = (struct guesser){address};
	return oldest;
}

static bool is_right(const struct password_hash *hash, const char *password)
{
	static unsigned char key[crypto_generichash_KEYBYTES];
	if (sodium_is_zero(key, sizeof(key)))
		crypto_generichash_keygen(key);
	unsigned char digest[sizeof(known_digest)];
	crypto_generichash_state state;
	crypto_generichash_init(&state, key, sizeof(key), sizeof(digest));
	crypto_generichash_update(&state, (const unsigned char *)hash, sizeof(*hash));
	crypto_generichash_update(&state, (const unsigned char *)password, strlen(password));
	crypto_generichash_final(&state, digest, sizeof(digest));
	if (sodium_memcmp(digest, known_digest, sizeof(digest)) != 0 &&
	    !password_matches(hash, password))
		return false;
	memcpy(known_digest, digest, sizeof(digest));
	return true;
}

/* A browser would answer the challenge with a dialog of its own, over the page's form. */
static struct reply unauthorized(const struct request *request, const char *cause)
{
	struct reply reply = reply_error(HTTP_UNAUTHORIZED, "%s", cause);
	return request_header(request, "Sec-Fetch-Site") || request_header(request, "X-Requested-With")
	           ? reply
	           : reply_with(reply, "WWW-Authenticate",
	                        "Basic realm=\"Vitrine\", charset=\"UTF-8\"");
}

static struct reply too_soon(int64_t wait_ns)
{
	char seconds[16];
	snprintf(seconds, sizeof(seconds), "%d", (int)((wait_ns + NS_PER_S - 1) / NS_PER_S));
	return reply_with(
		reply_error(HTTP_TOO_MANY_REQUESTS, "too many wrong passwords; try again in %s s", seconds),
		"Retry-After", seconds);
}

static void penalise(struct guesser *guesser)
{
	struct timespec pause = timespec_from_ns(WRONG_PASSWORD_NS);
	nanosleep(&pause, NULL);
	int excess = min_int(++guesser->failures - FREE_GUESSES, 16);
	if (excess == 0)
		log_warning("%d wrong passwords in a row from one address", FREE_GUESSES);
	int wait_s = excess < 0 ? 0 : min_int(2 << excess, LONGEST_WAIT_S);
	guesser->waits_until_ns = monotonic_ns() + wait_s * NS_PER_S;
}

static struct reply attempt(const struct request *request, const struct password_hash *hash,
                            const char *password)
{
	struct reply reply = NO_REPLY;
	pthread_mutex_lock(&attempt_lock);
	struct guesser *guesser = find_guesser(address_of(request));
	int64_t wait_ns = guesser->waits_until_ns - monotonic_ns();
	if (wait_ns > 0) {
		reply = too_soon(wait_ns);
	} else if (is_right(hash, password)) {
		guesser->failures = 0;
	} else {
		penalise(guesser);
		reply = unauthorized(request, "that is not the password");
	}
	pthread_mutex_unlock(&attempt_lock);
	return reply;
}

/* The caller holds the lock. */
static struct login *find_login(const struct request *request)
{
	const char *token = MHD_lookup_connection_value(request->connection, MHD_COOKIE_KIND, COOKIE);
	if (!token || strlen(token) != sizeof(logins->token) - 1)
		return NULL;
	for (struct login *each = logins; each < logins + MAX_LOGINS; each++) {
		if (sodium_memcmp(each->token, token, sizeof(each->token)) == 0)
			return each;
	}
	return NULL;
}

static bool is_logged_in(const struct request *request, const struct password_hash *hash)
{
	pthread_mutex_lock(&logins_lock);
	const struct login *login = find_login(request);
	bool valid =
		login && login->ends_ns > monotonic_ns() && strcmp(login->hash.text, hash->text) == 0;
	pthread_mutex_unlock(&logins_lock);
	return valid;
}

struct reply login_require_setup(const struct request *request)
{
	struct password_hash hash;
	if (password_load_hash(request->site->state, &hash))
		return NO_REPLY;
	static const char text[] =
		"This sign has no password yet, so its page is closed.\n\n"
		"Put a password of 8 or more characters in a file named vitrine-password.txt on the card's "
		"boot partition, and start the sign again.\nOr run: sudo vitrine-web --set-password\n";
	struct reply reply = reply_bytes("text/plain; charset=utf-8", strdup(text), strlen(text));
	reply.status = HTTP_UNAVAILABLE;
	return reply;
}

struct reply login_require(const struct request *request)
{
	struct password_hash hash;
	if (password_load_hash(request->site->state, &hash) && is_logged_in(request, &hash))
		return NO_REPLY;

	const char *header = request_header(request, "Authorization"), *colon = NULL;
	char credentials[2 * PASSWORD_MAX_BYTES] = "";
	if (header && strncasecmp(header, "Basic ", 6) == 0 &&
	    sodium_base642bin((unsigned char *)credentials, sizeof(credentials) - 1, header + 6,
	                      strlen(header + 6), " ", NULL, NULL, sodium_base64_VARIANT_ORIGINAL) == 0)
		colon = strchr(credentials, ':');
	return colon ? attempt(request, &hash, colon + 1)
	             : unauthorized(request, "the password is needed");
}

static struct reply with_cookie(const struct request *request, const char *token, int life_s)
{
	char cookie[256];
	snprintf(cookie, sizeof(cookie), COOKIE "=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Strict%s",
	         token, life_s, request->site->uses_tls ? "; Secure" : "");
	return reply_with(reply_json(HTTP_OK, json_object()), "Set-Cookie", cookie);
}

struct reply login_begin(const struct request *request)
{
	struct login login = {.ends_ns = monotonic_ns() + LOGIN_LIFE_S * NS_PER_S};
	password_load_hash(request->site->state, &login.hash);
	json_t *body = request_json(request);
	const char *password = member_text(body, "password");
	struct reply reply = password
	                         ? attempt(request, &login.hash, password)
	                         : reply_error(HTTP_BAD_REQUEST, "the request has no \"password\"");
	json_decref(body);
	if (reply.status)
		return reply;

	unsigned char secret[sizeof(login.token) / 2];
	randombytes_buf(secret, sizeof(secret));
	sodium_bin2hex(login.token, sizeof(login.token), secret, sizeof(secret));
	pthread_mutex_lock(&logins_lock);
	struct login *oldest = logins;
	for (struct login *each = logins; each < logins + MAX_LOGINS; each++) {
		if (each->ends_ns < oldest->ends_ns)
			oldest = each;
	}
	*oldest = login;
	pthread_mutex_unlock(&logins_lock);
	return with_cookie(request, login.token, LOGIN_LIFE_S);
}

struct reply login_end(const struct request *request)
{
	pthread_mutex_lock(&logins_lock);
	struct login *login = find_login(request);
	if (login)
		*login = (struct login){0};
	pthread_mutex_unlock(&logins_lock);
	return with_cookie(request, "", 0);
}
