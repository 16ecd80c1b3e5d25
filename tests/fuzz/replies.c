/*
 * A loader that has been taken over may answer anything. The input picks a slide, and then says
 * which bytes of the real loaders' answers to change; the slide is played with those.
 */

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "assets/music_decoder.h"
#include "cli/offline_render.h"
#include "fuzz.h"

#define MAX_KINDS 12
/* A video would ask for ever for a later frame than the one that is on record. */
#define MAX_CALLS 24
#define WALL_NS (1803888000 * NS_PER_S) /* 2027-03-01 */

static const char *const slides[] = {
	"image = photos/1.png\nfill = blur",
	"image = photos/1.png\nmotion = pan\nfocus = auto",
	"image = photos\norder = newest\npair = yes\ntext = {title} {taken}",
	"image = moving.gif",
	"effect = plasma\ncolors = 256\npalette = logo.png",
	"text = Tea",
	"text = Tea for two\nenter = words",
	"text = Tea\nscroll = 10px\nwave = 2px",
	"text-file = prices.txt",
	"qr = Tea",
	"table = menu.csv\ngroup = {Group}\nmin-size = 40%\npage-time = 1s",
	"each = data:a\ntext = {title} {start:%H:%M}\n[data a]\nsource = rooms.ics",
	"model = a.obj",
	"model = a.obj\nstyle = hidden-line",
	"model = a.obj\nmapping = triangles",
	"model = rig.gltf\nenvironment = sky.hdr",
	"video = clip.mp4\nfill = blur",
};

/* The last choice is no slide, but music. */
#define CHOICE_COUNT (LENGTH_OF(slides) + 1)

/* A real loader's first answer to one kind of request of a slide. */
static struct answer {
	const char *loader;
	uint32_t kind;
	struct reply_message reply;
	struct blob blob;
} answers[CHOICE_COUNT][MAX_KINDS];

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
	int call_count;
	bool records;
} trial = {PTHREAD_MUTEX_INITIALIZER};

__typeof__(loader_call) __real_loader_call, __wrap_loader_call;

static int count_answers(void)
{
	int count = 0;
	while (count < MAX_KINDS && trial.answers[count].loader)
		count++;
	return count;
}

/* NULL for a request that is to be refused. */
static const struct answer *find_answer(struct loader *loader, struct load *load)
{
	if (++trial.call_count > MAX_CALLS)
		return NULL;
	struct answer *answer = trial.answers, *end = answer + count_answers();
	for (; answer < end; answer++) {
		if (strcmp(answer->loader, load->loader) == 0 && answer->kind == load->kind)
			return answer;
	}
	if (!trial.records)
		return NULL;
	insist(answer < trial.answers + MAX_KINDS);
	*answer = (struct answer){load->loader, load->kind};
	if (!__real_loader_call(loader, load, &answer->reply) &&
	    !strstr(answer->reply.error.message, "not installed")) {
		fprintf(stderr, "the %s loader: %s\n", load->loader, answer->reply.error.message);
		abort();
	}
	answer->blob = load->blob;
	return answer;
}

static void apply_changes(int answer, uint8_t *info, size_t info_size, uint8_t *blob, size_t *size)
{
	int count = max_int(count_answers(), 1);
	for (size_t i = 0; i < trial.change_count; i++) {
		const struct change *each = &trial.changes[i];
		size_t offset = each->offset[0] | each->offset[1] << 8;
		if (each->answer % count != answer)
			continue;
		if (each->target == 0)
			*size = offset % (*size + 1);
		else if (each->target % 2 && info_size > 0)
			info[offset % info_size] = each->value;
		else if (*size > 0)
			blob[offset % *size] = each->value;
	}
}

static void give_blob(struct blob *blob, const void *bytes, size_t size)
{
	struct blob_draft draft;
	struct error error;
	insist(blob_draft_init(&draft, size, &error));
	memcpy(draft.bytes, bytes, size);
	int fd = blob_draft_seal(&draft, &error);
	insist(blob_map(blob, fd, size, &error));
	close(fd);
}

bool __wrap_loader_call(struct loader *loader, struct load *load, struct reply_message *reply)
{
	pthread_mutex_lock(&trial.lock);
	const struct answer *answer = find_answer(loader, load);
	pthread_mutex_unlock(&trial.lock);
	load->blob = (struct blob){0};
	if (!answer) {
		*reply = (struct reply_message){.outcome = OUTCOME_REFUSED, .error = {"no"}};
		return false;
	}
	*reply = answer->reply;
	size_t size = answer->blob.size;
	uint8_t *bytes = malloc(size + 1);
	insist(bytes);
	if (size > 0)
		memcpy(bytes, answer->blob.bytes, size);
	apply_changes((int)(answer - trial.answers), reply->info, load->info_size, bytes, &size);

	if (load->info)
		memcpy(load->info, reply->info, load->info_size);
	bool done = reply->outcome == OUTCOME_DONE && !cancel_is_requested(loader->cancel);
	if (done && size > 0)
		give_blob(&load->blob, bytes, size);
	free(bytes);
	return done;
}

static void play_slide(const char *lines, const char *folder)
{
	char text[256];
	struct error error;
	int length = snprintf(text, sizeof(text), "[slide a]\n%s\n", lines);
	struct show *show = show_parse(text, (size_t)length, "a.ini", folder, NULL, &error);
	insist(show);
	struct offline_render_options options = {show, show->displays[0], .panel = {64, 48},
	                                         .threads = 1, .start_wall_ns = WALL_NS};
	struct offline_render *render = offline_render_create(&options, &error);
	insist(render);
	offline_render_draw(render, NS_PER_S / 4);
	offline_render_draw(render, 3 * NS_PER_S / 2);
	offline_render_destroy(render);
	show_unref(show);
}

static void play_music(const char *folder)
{
	char path[PATH_MAX];
	struct error error;
	struct music_decoder decoder;
	struct music_info info = {0};
	struct media_index *index = media_index_create(&(struct media_index_options){0}, &error);
	insist(index && snprintf(path, sizeof(path), "%s/music/1.wav", folder) < PATH_MAX);
	music_decoder_init(&decoder, index, NULL);
	struct music_parameters parameters = {sound_route_of("default", NULL), true, 100};
	if (music_decoder_open(&decoder, path, NULL, &error) &&
	    music_decoder_feed(&decoder, &parameters, &info, &error))
		insist(info.played >= 0 && info.played <= info.queued &&
		       memchr(info.trouble, '\0', sizeof(info.trouble)));
	music_decoder_stop(&decoder);
	media_index_destroy(index);
}

static void play(size_t choice)
{
	char folder[PATH_MAX];
	insist(getcwd(folder, sizeof(folder)));
	trial.answers = answers[choice];
	trial.call_count = 0;
	if (choice < LENGTH_OF(slides))
		play_slide(slides[choice], folder);
	else
		play_music(folder);
}

int LLVMFuzzerInitialize(int *argc UNUSED, char ***argv UNUSED)
{
	trial.records = true;
	for (size_t i = 0; i < CHOICE_COUNT; i++) {
		play(i);
		insist(count_answers() > 0);
	}
	trial.records = false;
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size == 0)
		return 0;
	trial.changes = (const struct change *)(data + 1);
	trial.change_count = (size - 1) / sizeof(struct change);
	play(data[0] % CHOICE_COUNT);
	return 0;
}
