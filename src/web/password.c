#include "web/password.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "media/encoding.h"
#include "web/draft.h"

#define HASH_FILE "password"
/* Argon2id, with as much memory as a 512 MiB board can spare beside a show. */
#define HASH_PASSES 3
#define HASH_MEMORY_BYTES (32 << 20)

#define BLANKS " \t\r\n"

/* Nobody can see a blank at either end, in a file or in a field. */
static const char *trim(const char *text, size_t *length)
{
	text += strspn(text, BLANKS);
	for (*length = strlen(text); *length > 0 && strchr(BLANKS, text[*length - 1]);)
		--*length;
	return text;
}

static bool ask(const char *prompt, char line[PASSWORD_MAX_BYTES])
{
	struct termios before, quiet;
	if (tcgetattr(STDIN_FILENO, &before) != 0)
		return false;
	quiet = before;
	quiet.c_lflag = (quiet.c_lflag & ~(tcflag_t)ECHO) | ECHONL;
	tcsetattr(STDIN_FILENO, TCSANOW, &quiet);
	fputs(prompt, stderr);
	bool answered = fgets(line, PASSWORD_MAX_BYTES, stdin);
	tcsetattr(STDIN_FILENO, TCSANOW, &before);
	return answered;
}

static bool read_from_terminal(char text[PASSWORD_MAX_BYTES], struct error *error)
{
	char again[PASSWORD_MAX_BYTES];
	if (!ask("New password: ", text) || !ask("The same again: ", again))
		return error_set(error, "no password was given");
	return strcmp(text, again) == 0 || error_set(error, "the two passwords differ");
}

/* Returns the text, for the caller to free. */
static char *read_input(struct error *error)
{
	char bytes[PASSWORD_MAX_BYTES], *text = NULL;
	bool is_typed = isatty(STDIN_FILENO);
	if (is_typed && !read_from_terminal(bytes, error))
		return NULL;
	size_t size = is_typed ? strlen(bytes) : fread(bytes, 1, sizeof(bytes), stdin);
	if (size == sizeof(bytes))
		error_set(error, "the password is longer than %d bytes", PASSWORD_MAX_BYTES - 1);
	else if (!(text = text_decode(bytes, size, "UTF-8", error)))
		error_set(error, "the password is not plain text; save it as UTF-8");
	return text;
}

static bool store(int state, const char *text, struct error *error)
{
	size_t length, characters = 0;
	const char *password = trim(text, &length);
	for (size_t i = 0; i < length; i++)
		characters += (password[i] & 0xc0) != 0x80;
	if (characters < PASSWORD_MIN_CHARACTERS)
		return error_set(error, "the password must have at least %d characters",
		                 PASSWORD_MIN_CHARACTERS);
	if (strcspn(password, "\r\n") < length)
		return error_set(error, "the password must be one line of plain text");

	struct password_hash hash;
	if (crypto_pwhash_str(hash.text, password, length, HASH_PASSES, HASH_MEMORY_BYTES) != 0)
		return error_no_memory(error);
	return file_replace(state, HASH_FILE, 0600, hash.text, strlen(hash.text), error);
}

bool password_set_from_input(int state, struct error *error)
{
	char *text = read_input(error);
	bool stored = text && store(state, text, error);
	free(text);
	return stored;
}

bool password_load_hash(int state, struct password_hash *hash)
{
	struct error error;
	char *text = file_read(state, HASH_FILE, sizeof(hash->text) - 1, NULL, &error);
	*hash = (struct password_hash){0};
	if (text)
		snprintf(hash->text, sizeof(hash->text), "%s", text);
	free(text);
	return hash->text[0];
}

bool password_matches(const struct password_hash *hash, const char *password)
{
	size_t length;
	password = trim(password, &length);
	return crypto_pwhash_str_verify(hash->text, password, length) == 0;
}
