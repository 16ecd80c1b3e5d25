#include <string.h>

#include "base/embedded.h"
#include "media/path.h"
#include "web/handlers.h"

/* The files of page/. */
extern const struct embedded_file page_files[];

static const char *type_of(const char *name)
{
	return path_has_extension(name, "js")    ? "text/javascript; charset=utf-8"
	       : path_has_extension(name, "css") ? "text/css; charset=utf-8"
	       : path_has_extension(name, "svg") ? "image/svg+xml"
	                                         : "text/html; charset=utf-8";
}

struct reply page_get(const struct request *request)
{
	const char *name = *request->rest ? request->rest : "index.html";
	const struct embedded_file *file = page_files;
	while (file->name && strcmp(file->name, name) != 0)
		file++;
	if (!file->name)
		return reply_error(HTTP_NOT_FOUND, "there is no such page");
	struct reply reply = {HTTP_OK, MHD_create_response_from_buffer(file->length, (void *)file->text,
	                                                               MHD_RESPMEM_PERSISTENT)};
	/* Only its own scripts run, and they cannot turn a string into markup. */
	reply =
		reply_with(reply, "Content-Security-Policy",
	               "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
	               "img-src 'self' blob:; base-uri 'none'; form-action 'none'; "
	               "frame-ancestors 'none'; require-trusted-types-for 'script'");
	return reply_with(reply, "Content-Type", type_of(name));
}
