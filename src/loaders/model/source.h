#pragma once

#include <assimp/scene.h>
#include <stdio.h>

#include "loaders/model/format.h"
#include "loaders/task.h"

struct source {
	struct task *task;
	enum format format;
	FILE *file;
	const struct aiScene *scene; /* once it is imported */
};

/* Opens the task's file. Finish the source even if this fails. */
bool source_open(struct source *source, struct task *task, struct error *error);
/* Has assimp read the file, and those that it names. */
bool source_import(struct source *source, struct error *error);
void source_finish(struct source *source);

/* Opens a file that the model names, however its maker's system wrote the path; or returns -1. */
int source_open_beside(const struct source *source, const char *name, struct error *error);

struct bytes {
	uint8_t *data;
	size_t count;
};

/* All of a file. Release the data with free(). */
bool bytes_read(struct bytes *bytes, int fd, size_t limit, struct error *error);
