#include "mqtt/settings.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/keys/words.h"
#include "base/log.h"
#include "mqtt/topics.h"
#include "show/document.h"

#define FILE_MAX_BYTES 65536
#define PLAIN_PORT 1883
#define TLS_PORT 8883

static bool check_level(const char *text, size_t length, struct error *error)
{
	return (length > 0 && length <= NAME_MAX_BYTES && strspn(text, NAME_CHARACTERS) == length) ||
	       error_set(error, "'%.*s' is not 1 to %d of the characters a-z, A-Z, 0-9, '-' and '_'",
	                 min_int((int)length, 100), text, NAME_MAX_BYTES);
}

static bool parse_name(const struct key *key, const char *text, struct key_context *context,
                       void *value, struct error *error)
{
	return check_level(text, strlen(text), error) &&
	       key_string.parse(key, text, context, value, error);
}

static bool parse_groups(const struct key *key, const char *text, struct key_context *context,
                         void *value, struct error *error)
{
	const struct name_list *groups = value;
	bool valid = key_names.parse(key, text, context, value, error);
	for (size_t i = 0; valid && i < groups->count; i++)
		valid = check_level(groups->names[i], strlen(groups->names[i]), error);
	return valid;
}

static bool parse_prefix(const struct key *key, const char *text, struct key_context *context,
                         void *value, struct error *error)
{
	if (strlen(text) > PREFIX_MAX_BYTES)
		return error_set(error, "it is longer than %d bytes", PREFIX_MAX_BYTES);
	for (const char *level = text;; level++) {
		size_t length = strcspn(level, "/");
		if (!check_level(level, length, error))
			return false;
		level += length;
		if (!*level)
			return key_string.parse(key, text, context, value, error);
	}
}

static bool parse_host(const struct key *key, const char *text, struct key_context *context,
                       void *value, struct error *error)
{
	/* An IPv6 address has several colons. */
	const char *colon = strchr(text, ':');
	if (text[0] != '/' && ((colon && !strchr(colon + 1, ':')) || strpbrk(text, "/@[ ")))
		return error_set(error, "give only a name or an address; 'port' and 'tls' say the rest");
	return key_string.parse(key, text, context, value, error);
}

/* Found now, and not at each attempt to connect, where nobody is looking. */
static bool check_readable(UNUSED struct key_context *context, const char *path,
                           struct error *error)
{
	return access(path, R_OK) == 0 || error_set_errno(error, errno, "cannot read %s", path);
}

static const struct key_type key_name = {"name", parse_name};
static const struct key_type key_groups = {"names", parse_groups};
static const struct key_type key_prefix = {"topic", parse_prefix};
static const struct key_type key_host = {"host", parse_host};

#define AT(member) offsetof(struct settings, member)

static const struct key keys[] = {
	{"host", &key_host, AT(host)},
	{"port", &key_integer, AT(port), .min = 1, .max = 65535},
	{"keepalive", &key_time, AT(keepalive_ns), "30s", .min = 5, .max = 3600},
	{"tls", &key_optional_switch, AT(tls)},
	{"ca-file", &key_path, AT(ca_file)},
	{"certificate-file", &key_path, AT(certificate_file)},
	{"key-file", &key_path, AT(key_file)},
	{"username", &key_string, AT(username)},
	{"password-file", &key_path, AT(password_file)},
	{"name", &key_name, AT(name)},
	{"groups", &key_groups, AT(groups)},
	{"prefix", &key_prefix, AT(prefix), "vitrine"},
	{"interval", &key_time, AT(interval_ns), "1min", .min = 1, .max = 86400},
	{"discovery", &key_switch, AT(discovery), "yes"},
	{"discovery-prefix", &key_prefix, AT(discovery_prefix), "homeassistant"},
	{0},
};

static const struct key_group key_table[] = {{keys}, {0}};

/* The text is terminated. */
static char *read_file(const char *path, struct arena *arena, size_t *length, struct error *error)
{
	char *text = arena_allocate(arena, FILE_MAX_BYTES + 1, 1, error);
	if (!text)
		return NULL;
	FILE *file = fopen(path, "re");
	*length = file ? fread(text, 1, FILE_MAX_BYTES + 1, file) : 0;
	bool whole = file && !ferror(file) && *length <= FILE_MAX_BYTES;
	if (!whole)
		error_set_errno(error, *length > FILE_MAX_BYTES ? EFBIG : errno, "cannot read %s", path);
	if (file)
		fclose(file);
	return whole ? text : NULL;
}

static bool apply_entry(struct settings *settings, const struct entry *entries,
                        const struct entry *entry, struct key_context *context, struct error *error)
{
	size_t offset;
	const struct key *key = keys_find(key_table, entry->key, &offset);
	if (!key && key_word_is(entry->key, "password"))
		return error_set(error, "the password belongs in a file of its own: see 'password-file'");
	if (!key) {
		struct suggestion suggestion = {.typed = entry->key};
		for (key = keys; key->name; key++)
			suggestion_consider(&suggestion, key->name);
		return error_unknown(error, "key", &suggestion);
	}
	const struct entry *first = entries_find(entries, key->name);
	if (first != entry)
		return error_set(error, "'%s' is repeated: see line %d", key->name, first->line);
	if (!*entry->value)
		return error_set(error, "%s: the value is missing", key->name);
	return key->type->parse(key, entry->value, context, (char *)settings + offset, error) ||
	       error_prefix(error, "%s", key->name);
}

static bool complete_address(struct settings *settings, struct error *error)
{
	if (!settings->host)
		return error_set(error, "'host' is missing: it names the broker");
	if (!settings->certificate_file != !settings->key_file)
		return error_set(error, "'certificate-file' and 'key-file' go together");
	bool has_certificates = settings->ca_file || settings->certificate_file;
	if (settings->tls == KEY_UNSET)
		settings->tls = has_certificates || settings->port == TLS_PORT;
	if (has_certificates && !settings->tls)
		return error_set(error, "certificates are of no use with 'tls = no'");
	if (settings->host[0] == '/')
		return (!settings->port && !settings->tls) ||
		       error_set(error, "a Unix socket has neither a port nor TLS");
	if (!settings->port)
		settings->port = settings->tls ? TLS_PORT : PLAIN_PORT;
	return true;
}

static bool complete_password(struct settings *settings, struct error *error)
{
	if (!settings->password_file)
		return true;
	if (!settings->username)
		return error_set(error, "'password-file' needs a 'username'");
	size_t length;
	char *password = read_file(settings->password_file, &settings->arena, &length, error);
	if (!password)
		return false;
	password[strcspn(password, "\r\n")] = '\0';
	settings->password = password;
	return *password || error_set(error, "the first line of %s is empty", settings->password_file);
}

static bool complete_names(struct settings *settings, struct key_context *context,
                           struct error *error)
{
	if (!settings->name) {
		char host[HOST_NAME_MAX + 1] = "";
		gethostname(host, sizeof(host) - 1);
		*strchrnul(host, '.') = '\0';
		if (!parse_name(NULL, host, context, &settings->name, error))
			return error_prefix(error, "the machine's name cannot stand for 'name'");
	}
	char *id = arena_allocate(&settings->arena, TOPIC_SIZE, 1, error);
	char *topic = arena_allocate(&settings->arena, TOPIC_SIZE, 1, error);
	if (!id || !topic)
		return false;
	snprintf(topic, TOPIC_SIZE, "%s/screens/%s", settings->prefix, settings->name);
	snprintf(id, TOPIC_SIZE, "%s-%s", settings->prefix, settings->name);
	for (char *c = id; (c = strchr(c, '/'));)
		*c = '-';
	settings->id = id;
	settings->screen_topic = topic;
	return true;
}

static void apply_document(struct settings *settings, const struct document *document,
                           struct key_context *context, struct problems *problems)
{
	struct error error;
	const struct document_section *mqtt = NULL;
	for (const struct document_section *each = document->sections; each; each = each->next) {
		if (mqtt || !key_word_is(each->word, "mqtt") || *each->name)
			problems_add(problems, each->line, "this file has a single section, [mqtt]");
		else
			mqtt = each;
	}
	for (const struct entry *entry = mqtt ? mqtt->entries : NULL; entry; entry = entry->next) {
		if (!apply_entry(settings, mqtt->entries, entry, context, &error))
			problems_add(problems, entry->line, "%s", error.message);
	}
	if (problems->count == 0 &&
	    !(complete_address(settings, &error) && complete_password(settings, &error) &&
	      complete_names(settings, context, &error)))
		problems_add(problems, mqtt ? mqtt->line : 1, "%s", error.message);
}

bool settings_load(struct settings *settings, const char *path)
{
	*settings = (struct settings){0};
	struct arena *arena = &settings->arena;
	struct error error;
	size_t length;
	const char *text = read_file(path, arena, &length, &error);
	char *folder = text ? arena_copy_text(arena, path, strlen(path), &error) : NULL;
	struct key_context context = {arena, dirname(folder), .use_path = check_readable};
	if (!folder || !keys_set_defaults(key_table, settings, &context, &error)) {
		log_error("%s", error.message);
		return false;
	}

	struct problems problems = {arena};
	struct document document;
	if (document_parse(&document, text, length, &problems))
		apply_document(settings, &document, &context, &problems);
	for (const struct problem *each = problems.first; each; each = each->next)
		log_error("%s:%d: %s", path, each->line, each->cause);
	return problems.count == 0;
}

void settings_finish(struct settings *settings)
{
	arena_finish(&settings->arena);
}
