#pragma once

#include <assimp/scene.h>
#include <stdio.h>

#include "loaders/model/format.h"
#include "loaders/task.h"

struct model_input {
	struct task *task;
	enum format format;
	FILE *file;
	const struct aiScene *scene; /* once it is imported */
};

/* Opens the task's file. Finish the input even if this fails. */
bool model_input_open(struct model_input *input, struct task *task, struct error *error);
/* Has assimp read the file, and those that it names. */
bool model_input_import(struct model_input *input, struct error *error);
void model_input_finish(struct model_input *input);

/* Opens a file that the model names, however its maker's system wrote the path; or returns -1. */
int model_input_open_beside(const struct model_input *input, const char *name, struct error *error);

struct owned_bytes {
	uint8_t *data;
	size_t count;
};

/* All of a file. Release the data with free(). */
bool owned_bytes_read(struct owned_bytes *bytes, int fd, size_t limit, struct error *error);
