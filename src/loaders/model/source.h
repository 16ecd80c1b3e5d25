#pragma once

#include <assimp/scene.h>

#include "loaders/job.h"

enum format {
	FORMAT_OBJ,
	FORMAT_STL,
	FORMAT_PLY,
	FORMAT_GLTF,
};

/* A model file, as assimp has read it. */
struct source {
	struct job *job;
	enum format format;
	const struct aiScene *scene;
};

/* Reads the job's file, and those that it names. */
bool source_read(struct source *source, struct job *job, struct error *error);
void source_finish(struct source *source);

/* Opens a file that the model names, however its maker's system wrote the path; or returns -1. */
int source_open_beside(const struct source *source, const char *name, struct error *error);
