/*
 * A loader that has been taken over may answer anything. The input picks a slide, and then says
 * which bytes of the real loaders' answers to change; the slide is made and drawn with those.
 */

#include <pthread.h>
#include <string.h>

#include "assets/loader.h"
#include "fuzz.h"
#include "support/stage.h"

static const char *const slides[] = {
	"image = a.png\nfill = blur",
	"image = a.png\nmotion = pan",
	"image = a.gif",
	"effect = plasma\ncolors = 256\npalette = a.png",
	"text = Tea",
	"text = Tea\nscroll = 10px",
	"text-file = a.txt",
	"qr = Tea",
	"model = a.obj",
	"model = a.obj\nstyle = hidden-line",
	"model = a.obj\nmapping = triangles",
	"video = a.mp4\nfill = blur",
};

/* A real loader's first answer to one kind of request of a slide. */
static struct answer {
	const char *loader;
	uint32_t kind;
	struct reply_message reply;
	struct blob blob;
} answers[LENGTH_OF(slides)][8];

struct change {
	uint8_t answer;
	uint8_t target; /* 0 for the blob's size, else odd for the info and even for the blob */
	uint8_t offset[2];
	uint8_t value;
};

static struct {
	pthread_mutex_t lock;
	struct answer *answers;
	const struct change *changes;
	size_t change_count;
} trial = {PTHREAD_MUTEX_INITIALIZER};

__typeof__(loader_call) __real_loader_call, __wrap_loader_call;

static const struct answer *find_answer(struct loader *loader, struct load *load)
{
	struct answer *answer = trial.answers;
	for (; answer->loader; answer++) {
		if (strcmp(answer->loader, load->loader) == 0 && answer->kind == load->kind)
			return answer;
	}
	*answer = (struct answer){load->loader, load->kind};
	__real_loader_call(loader, load, &answer->reply);
	answer->blob = load->blob;
	return answer;
}

static void apply_changes(int answer, uint8_t *info, size_t info_size, uint8_t *blob, size_t *size)
{
	for (size_t i = 0; i < trial.change_count; i++) {
		const struct change *each = &trial.changes[i];
		size_t offset = each->offset[0] | each->offset[1] << 8;
		if (each->answer % 4 != answer % 4)
			continue;
		if (each->target == 0)
			*size = offset % (*size + 1);
		else if (each->target % 2 && info_size > 0)
			info[offset % info_size] = each->value;
		else if (*size > 0)
			blob[offset % *size] = each->value;
	}
}

bool __wrap_loader_call(struct loader *loader, struct load *load, struct reply_message *reply)
{
	pthread_mutex_lock(&trial.lock);
	const struct answer *answer = find_answer(loader, load);
	pthread_mutex_unlock(&trial.lock);
	*reply = answer->reply;
	size_t size = answer->blob.size;
	struct blob_draft draft;
	struct error error;
	insist(blob_draft_init(&draft, size + 1, &error));
	if (size > 0)
		memcpy(draft.bytes, answer->blob.bytes, size);
	apply_changes((int)(answer - trial.answers), reply->info, load->info_size, draft.bytes, &size);

	if (load->info)
		memcpy(load->info, reply->info, load->info_size);
	load->blob = (struct blob){0};
	if (size > 0) {
		struct blob_draft exact;
		insist(blob_draft_init(&exact, size, &error));
		memcpy(exact.bytes, draft.bytes, size);
		int fd = blob_draft_seal(&exact, &error);
		insist(blob_map(&load->blob, fd, size, &error));
		descriptors_close(&(struct descriptors){1, {fd}});
	}
	blob_draft_finish(&draft);
	return reply->outcome == OUTCOME_DONE && !cancel_is_requested(loader->cancel);
}

static bool play(size_t slide, struct error *error)
{
	struct stage stage;
	trial.answers = answers[slide];
	if (!stage_init(&stage, slides[slide], (struct size){64, 48}, 1, error))
		return false;
	struct scene_frame frame = {.viewport = rect_of_size(stage.scene->size), .pool = stage.pool};
	for (; frame.time_ns < NS_PER_S; frame.time_ns += NS_PER_S / 2) {
		scene_prepare(stage.scene, &frame);
		scene_render(stage.scene, frame.viewport, &stage.picture, stage.pool);
	}
	stage_finish(&stage);
	return true;
}

int LLVMFuzzerInitialize(int *argc UNUSED, char ***argv UNUSED)
{
	for (size_t i = 0; i < LENGTH_OF(slides); i++) {
		struct error error;
		if (!play(i, &error) && !strstr(error.message, "not installed")) {
			fprintf(stderr, "%s: %s\n", slides[i], error.message);
			abort();
		}
	}
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size == 0)
		return 0;
	trial.changes = (const struct change *)(data + 1);
	trial.change_count = (size - 1) / sizeof(struct change);
	play(data[0] % LENGTH_OF(slides), &(struct error){0});
	return 0;
}
