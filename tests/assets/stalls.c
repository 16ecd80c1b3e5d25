/* A mount that stalls in the middle of a large file, on a machine with room for only one. */

#include <string.h>

#include "assets/fixture.h"
#include "assets/loader.h"
#include "assets/picture_reply.h"
#include "assets/stalling_mount.h"
#include "media/budget.h"

struct call {
	const char *path;
	struct cancel cancel;
	struct reply_message reply;
	bool done;
};

static void *decode(void *context)
{
	struct call *call = context;
	struct picture_parameters parameters;
	struct picture_info info;
	struct load load = picture_describe_load(&(struct picture_request){call->path, .box = {64, 64}},
	                                         &parameters, &info);
	struct loader loader = {.cancel = &call->cancel};
	call->done = loader_call(&loader, &load, &call->reply);
	blob_finish(&load.blob);
	loader_stop(&loader);
	return NULL;
}

static void a_stalled_read_holds_up_no_other_picture(void **state UNUSED)
{
	static const char *const names[] = {"progressive.jpg", "plain.jpg", "interlaced.png"};
	/* The noise makes each file long enough to stall in. */
	shell(
		"vips gaussnoise noise.v 4000 40 && vips bandjoin 'noise.v noise.v noise.v' rgb.v && "
		"vips cast rgb.v strip.v uchar && vips embed strip.v all.ppm 0 0 4000 3000 && "
		"vips copy all.ppm progressive.jpg[interlace,Q=95] && vips copy all.ppm plain.jpg[Q=95] && "
		"vips copy all.ppm interlaced.png[interlace,compression=1]");
	static struct call local;
	local.path = here(names[0]);
	for (size_t i = 0; i < LENGTH_OF(names); i++) {
		stalling_mount_start("mount", names[i], 65536);
		static struct call remote;
		remote = (struct call){here("mount/photo")};
		pthread_t thread;
		struct error error;
		require_ok(thread_start(&thread, decode, &remote, &error), error);
		eventually(stalling_mount_has_stalled());

		uint64_t held = budget_used(BUDGET_MEDIA);
		if (held == 0)
			decode(&local);
		stalling_mount_stop();
		pthread_join(thread, NULL);
		require_that(held == 0, "%s holds memory while it waits", names[i]);
		require_ok(local.done, local.reply.error);
		require(!remote.done);
	}

	/* That picture does need its share. */
	setenv("VITRINE_MEMORY", "100", true);
	decode(&local);
	require(!local.done);
	require_mention(local.reply.error.message, "too large for this machine's memory");
}

int main(void)
{
	stalling_mount_isolate();
	setenv("VITRINE_MEMORY", "256", true);
	const struct CMUnitTest tests[] = {CASE(a_stalled_read_holds_up_no_other_picture)};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
