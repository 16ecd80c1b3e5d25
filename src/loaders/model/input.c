#include "loaders/model/input.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <ctype.h>
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "loaders/model/precheck.h"
#include "media/file.h"

/* Assimp takes some tens of times a file's size. */
#define LARGE_FILE_BYTES (2 << 20)

static const struct {
	const char *ending;
	enum format format;
} formats[] = {
	{".obj", FORMAT_OBJ},  {".stl", FORMAT_STL}, {".ply", FORMAT_PLY}, {".gltf", FORMAT_GLTF},
	{".glb", FORMAT_GLTF}, {".fbx", FORMAT_FBX}, {".3mf", FORMAT_3MF},
};

/* Assimp's way to files. It gets the model under a bare name, so others are relative to that. */
struct reader {
	struct aiFileIO io;
	const struct model_input *input;
	const char *name;
	struct error complaint; /* the first that assimp logged */
};

/* It keeps its own place, since assimp opens the model more than once at a time. */
struct open_file {
	struct aiFile file;
	int fd;
	size_t start; /* past a byte-order mark, which would hide the first material of a library */
	size_t place;
};

static struct open_file *open_file_of(struct aiFile *file)
{
	return CONTAINER_OF(file, struct open_file, file);
}

static size_t read_items(struct aiFile *file, char *out, size_t size, size_t count)
{
	struct open_file *self = open_file_of(file);
	ssize_t got = pread(self->fd, out, size * count, (off_t)(self->start + self->place));
	if (got <= 0)
		return 0;
	self->place += got;
	return got / size;
}

static size_t tell(struct aiFile *file)
{
	return open_file_of(file)->place;
}

static size_t size_of_fd(int fd)
{
	struct stat status;
	return fstat(fd, &status) == 0 ? status.st_size : 0;
}

static size_t size_of(struct aiFile *file)
{
	return size_of_fd(open_file_of(file)->fd) - open_file_of(file)->start;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
	size_t base = origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? tell(file) : size_of(file);
	open_file_of(file)->place = base + offset;
	return aiReturn_SUCCESS;
}

static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode UNUSED)
{
	const struct reader *reader = CONTAINER_OF(io, struct reader, io);
	struct error ignored; /* assimp says which file it lacks */
	struct open_file *self = allocate(1, sizeof(*self), &ignored);
	if (!self)
		return NULL;
	self->fd = strcmp(name, reader->name) == 0
	               ? dup(fileno(reader->input->file))
	               : model_input_open_beside(reader->input, name, &ignored);
	if (self->fd < 0) {
		free(self);
		return NULL;
	}
	char first[sizeof(BYTE_ORDER_MARK)] = "";
	if (reader->input->format == FORMAT_OBJ && pread(self->fd, first, sizeof(first) - 1, 0) > 0 &&
	    strcmp(first, BYTE_ORDER_MARK) == 0)
		self->start = strlen(BYTE_ORDER_MARK);
	self->file = (struct aiFile){
		.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek};
	return &self->file;
}

static void close_file(struct aiFileIO *io UNUSED, struct aiFile *file)
{
	close(open_file_of(file)->fd);
	free(open_file_of(file));
}

/* Lines look like "Error, T0: cause". What is logged so does not always stop the import. */
static void keep_first_error(const char *line, char *context)
{
	struct reader *reader = (struct reader *)(void *)context;
	const char *cause = strstr(line, ": ");
	if (strncmp(line, "Error", strlen("Error")) == 0 && cause && !*reader->complaint.message)
		error_set(&reader->complaint, "%.*s", (int)strcspn(cause + 2, "\n"), cause + 2);
}

/* Turns backslashes into slashes and, in a URI, %20 into a blank. */
static void clean_name(char out[PATH_MAX], const char *name, bool is_uri)
{
	for (char *end = out + PATH_MAX - 1; *name && out < end; name++) {
		if (is_uri && *name == '%' && strspn(name + 1, "0123456789abcdefABCDEF") >= 2) {
			*out++ = (char)strtol((char[]){name[1], name[2], 0}, NULL, 16);
			name += 2;
		} else {
			*out++ = *name == '\\' ? '/' : *name;
		}
	}
	*out = 0;
}

/* Models made on Windows or macOS need not spell their files' names in the right case. */
static int open_in_any_case(struct task *task, const char *path, size_t exact_length)
{
	char pattern[4 * PATH_MAX], *out = pattern;
	for (size_t i = 0; path[i] && i < PATH_MAX - 1; i++) {
		unsigned char c = path[i];
		if (i >= exact_length && isalpha(c))
			out += sprintf(out, "[%c%c]", tolower(c), toupper(c));
		else
			out += sprintf(out, "%s%c", strchr("*?[", c) || c == '\\' ? "\\" : "", c);
	}
	*out = 0;
	glob_t found;
	int fd = glob(pattern, 0, NULL, &found) == 0
	             ? task_open(task, found.gl_pathv[0], &(struct error){0})
	             : -1;
	globfree(&found);
	return fd;
}

int model_input_open_beside(const struct model_input *input, const char *name, struct error *error)
{
	char clean[PATH_MAX];
	clean_name(clean, name, input->format == FORMAT_GLTF);
	const char *model = input->task->path;
	int folder_length = (int)(basename(model) - model);

	/* A path from the maker's own disk usually ends in a file that came along with the model. */
	const char *tries[][2] = {{"", clean}, {"", basename(clean)}, {"textures/", basename(clean)}};
	for (size_t i = 0; i < LENGTH_OF(tries); i++) {
		char path[3 * PATH_MAX];
		int prefix_length = *tries[i][1] == '/' ? 0 : folder_length;
		snprintf(path, sizeof(path), "%.*s%s%s", prefix_length, model, tries[i][0], tries[i][1]);
		int fd = task_open(input->task, path, i == 0 ? error : &(struct error){0});
		if (fd >= 0 || (fd = open_in_any_case(input->task, path, prefix_length)) >= 0)
			return fd;
	}
	return -1;
}

static bool find_format(struct model_input *input, struct error *error)
{
	const char *ending = strrchr(input->task->path, '.');
	for (size_t i = 0; ending && i < LENGTH_OF(formats); i++) {
		input->format = formats[i].format;
		if (strcasecmp(ending, formats[i].ending) == 0)
			return true;
	}
	return error_set(error,
	                 "a model's name must end in .obj, .stl, .ply, .gltf, .glb, .fbx or .3mf");
}

bool model_input_import(struct model_input *input, struct error *error)
{
	struct reader reader = {{open_file, close_file}, input, basename(input->task->path)};
	size_t size = size_of_fd(fileno(input->file));
	if (!precheck(&input->file, input->format, error))
		return false;
	if ((size >= LARGE_FILE_BYTES || input->format == FORMAT_GLTF) &&
	    !(file_move_to_memory(fileno(input->file), error) &&
	      task_reserve(input->task, budget_limit(BUDGET_MEDIA) / 2, error)))
		return false;

	aiAttachLogStream(&(struct aiLogStream){keep_first_error, (char *)&reader});
	input->scene = aiImportFileEx(reader.name, 0, &reader.io);
	aiDetachAllLogStreams();
	if (!input->scene && strstr(aiGetErrorString(), "bad_alloc"))
		return error_set(error, "is too large for this machine's memory");
	if (!input->scene || !input->scene->mRootNode)
		return error_set(error, "cannot read the model: %s", aiGetErrorString());
	if (*reader.complaint.message)
		task_warn(input->task, "%s", reader.complaint.message);
	return true;
}

bool model_input_open(struct model_input *input, struct task *task, struct error *error)
{
	*input = (struct model_input){task};
	if (!task->path)
		return error_set(error, "no model was named");
	int fd = task_open(task, task->path, error);
	if (fd < 0)
		return false;
	if (!(input->file = fdopen(fd, "r"))) {
		close(fd);
		return error_no_memory(error);
	}
	return find_format(input, error) &&
	       (size_of_fd(fd) > 0 || error_set(error, "the file is empty"));
}

void model_input_finish(struct model_input *input)
{
	aiReleaseImport(input->scene);
	if (input->file)
		fclose(input->file);
}

bool owned_bytes_read(struct owned_bytes *bytes, int fd, size_t limit, struct error *error)
{
	struct stat status;
	if (fstat(fd, &status) != 0)
		return error_set_errno(error, errno, "cannot read it");
	if (status.st_size == 0)
		return error_set(error, "the file is empty");
	if ((uint64_t)status.st_size > limit)
		return error_set(error, "it is larger than the %zu MB that it may take", limit >> 20);
	uint8_t *data = allocate(1, status.st_size, error);
	if (!data)
		return false;
	ssize_t got = pread(fd, data, status.st_size, 0);
	if (got <= 0) {
		error_set_errno(error, got < 0 ? errno : ENODATA, "cannot read it");
		free(data);
		return false;
	}
	*bytes = (struct owned_bytes){data, got};
	return true;
}
