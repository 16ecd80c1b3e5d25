/*
 * A lit, bilinear-textured, depth-tested torus, beside llvmpipe drawing the same; and real models.
 */

#include <GL/osmesa.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"
#include "geometry/mesh/shapes.h"
#include "geometry/vector.h"
#include "samples.h"
#include "scenes/patterns.h"

#define FOV_DEGREES 40
#define DISTANCE 2.55f
#define TILT_DEGREES 58
#define SPIN_DEGREES_PER_FRAME 5
#define LEAST_SPEEDUP 3.5

static const struct {
	int rings, sides;
} tori[] = {{28, 28}, {72, 72}, {224, 224}};

struct peer {
	OSMesaContext context;
	struct surface buffers[2];
	const struct mesh *mesh;
	GLuint *indices;
};

static void write_obj(const struct mesh *mesh, const char *path)
{
	struct error error;
	FILE *file = fopen(path, "w");
	if (!file) {
		error_set_errno(&error, errno, "%s", path);
		bench_fail(&error);
	}
	for (uint32_t i = 0; i < mesh->header.vertex_count; i++) {
		const struct mesh_vertex *v = &mesh->vertices[i];
		fprintf(file, "v %f %f %f\nvn %f %f %f\nvt %f %f\n", v->position[0], v->position[1],
		        v->position[2], v->normal[0], v->normal[1], v->normal[2], v->uv[0], v->uv[1]);
	}
	for (uint32_t i = 0; i < 3 * mesh->header.triangle_count; i++) {
		uint32_t number = mesh->triangles[i / 3].corners[i % 3] + 1;
		fprintf(file, "%s %u/%u/%u", i % 3 ? "" : "\nf", number, number, number);
	}
	fputc('\n', file);
	fclose(file);
}

static void upload(struct peer *peer)
{
	struct error error;
	struct surface picture;
	const struct mesh *mesh = peer->mesh;
	GLuint *indices = allocate(3 * mesh->header.triangle_count, sizeof(*indices), &error);
	int texture_side = pattern_side(pattern_at(0), FULL_HD.height);
	if (!indices || !surface_init(&picture, (struct size){texture_side, texture_side}, &error))
		bench_fail(&error);
	pattern_draw(pattern_at(0), 0, &picture);
	glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, picture.width, picture.height, 0, GL_BGRA,
	             GL_UNSIGNED_BYTE, picture.pixels);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
	surface_finish(&picture);

	for (uint32_t i = 0; i < 3 * mesh->header.triangle_count; i++)
		indices[i] = mesh->triangles[i / 3].corners[i % 3];
	glEnableClientState(GL_VERTEX_ARRAY);
	glEnableClientState(GL_NORMAL_ARRAY);
	glEnableClientState(GL_TEXTURE_COORD_ARRAY);
	glVertexPointer(3, GL_FLOAT, sizeof(*mesh->vertices), mesh->vertices->position);
	glNormalPointer(GL_FLOAT, sizeof(*mesh->vertices), mesh->vertices->normal);
	glTexCoordPointer(2, GL_FLOAT, sizeof(*mesh->vertices), mesh->vertices->uv);
	peer->indices = indices;
}

static void use_buffer(const struct peer *peer, int number)
{
	const struct surface *buffer = &peer->buffers[number % 2];
	OSMesaMakeCurrent(peer->context, buffer->pixels, GL_UNSIGNED_BYTE, buffer->width,
	                  buffer->height);
}

static void peer_init(struct peer *peer, const struct mesh *mesh)
{
	struct error error;
	*peer = (struct peer){OSMesaCreateContextExt(OSMESA_BGRA, 24, 0, 0, NULL), .mesh = mesh};
	error_set(&error, "cannot start OSMesa");
	if (!peer->context || !surface_init(&peer->buffers[0], FULL_HD, &error) ||
	    !surface_init(&peer->buffers[1], FULL_HD, &error))
		bench_fail(&error);
	use_buffer(peer, 0);
	upload(peer);
	const GLenum features[] = {GL_TEXTURE_2D, GL_DEPTH_TEST, GL_CULL_FACE, GL_LIGHTING, GL_LIGHT0};
	for (size_t i = 0; i < LENGTH_OF(features); i++)
		glEnable(features[i]);
	glLightfv(GL_LIGHT0, GL_POSITION, (GLfloat[]){-1, 1, 1, 0});
	double up = tanf(glm_rad(FOV_DEGREES) / 2), across = up * FULL_HD.width / FULL_HD.height;
	glMatrixMode(GL_PROJECTION);
	glFrustum(-across, across, -up, up, 1, 5);
	glMatrixMode(GL_MODELVIEW);
}

static void peer_finish(struct peer *peer)
{
	OSMesaDestroyContext(peer->context);
	surface_finish(&peer->buffers[0]);
	surface_finish(&peer->buffers[1]);
	free(peer->indices);
}

static void peer_draw(void *context, int frame_number)
{
	const struct peer *peer = context;
	use_buffer(peer, frame_number);
	glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
	glLoadIdentity();
	glTranslatef(0, 0, -DISTANCE);
	glRotatef(SPIN_DEGREES_PER_FRAME * frame_number, 0, 0, 1);
	glRotatef(TILT_DEGREES, 1, 0, 0);
	glDrawElements(GL_TRIANGLES, 3 * peer->mesh->header.triangle_count, GL_UNSIGNED_INT,
	               peer->indices);
	glFinish();
}

/* Per cent of the picture that is not black. */
static double coverage(const struct surface *picture)
{
	double count = 0;
	for (int y = 0; y < picture->height; y++)
		for (int x = 0; x < picture->width; x++)
			count += (surface_row(picture, y)[x] & 0xffffff) != 0;
	return 100 * count / picture->width / picture->height;
}

struct result {
	double own_ms, peer_ms, covered;
};

static struct result race_torus(const struct mesh *mesh, int threads)
{
	char lines[512];
	write_obj(mesh, "torus.obj");
	snprintf(lines, sizeof(lines),
	         "model = torus.obj\ntexture = %s\nstyle = gouraud\nfilter = bilinear\nantialias = no\n"
	         "light = -1 1 1\nfov = %d\ncamera = 0 0 %f\nrotation = %d 0 0\nspin = 0 0 %d",
	         pattern_name(pattern_at(0)), FOV_DEGREES, DISTANCE, TILT_DEGREES,
	         SPIN_DEGREES_PER_FRAME);
	struct rig *rig = rig_create((struct rig_options){lines, .threads = threads});
	rig->step_ns = NS_PER_S;
	struct peer peer;
	peer_init(&peer, mesh);

	struct contender contenders[] = {rig_contender(rig), {peer_draw, &peer, peer.buffers}};
	race(contenders, LENGTH_OF(contenders));
	double covered = coverage(rig->buffers), peer_covered = coverage(peer.buffers);
	if (fabs(covered - peer_covered) > 1) {
		struct error error;
		error_set(&error, "the tori cover %.1f%% and %.1f%%", covered, peer_covered);
		bench_fail(&error);
	}
	peer_finish(&peer);
	rig_destroy(rig);
	return (struct result){contenders[0].median_ms, contenders[1].median_ms, covered};
}

static void race_tori(struct result *results, int threads)
{
	for (size_t i = 0; i < LENGTH_OF(tori); i++) {
		struct error error;
		struct mesh mesh;
		if (!shape_build_torus(tori[i].rings, tori[i].sides, &mesh, &error))
			bench_fail(&error);
		results[i] = race_torus(&mesh, threads);
		mesh_finish(&mesh);
	}
}

static int triangle_count(size_t torus)
{
	return 2 * tori[torus].rings * tori[torus].sides;
}

static void report(const struct result *results, int threads)
{
	char work[64];
	for (size_t i = 0; i < LENGTH_OF(tori); i++) {
		snprintf(work, sizeof(work), "torus of %d on %.0f%%, %d thread%s", triangle_count(i),
		         results[i].covered, threads, threads > 1 ? "s" : "");
		report_speedup(work, results[i].own_ms, "llvmpipe", results[i].peer_ms, LEAST_SPEEDUP);
	}
	for (size_t i = 1; i < LENGTH_OF(tori); i++) {
		snprintf(work, sizeof(work), "torus of %d", triangle_count(i));
		report_cost(work, results[i].own_ms, "the next smaller", results[i - 1].own_ms,
		            floor((double)triangle_count(i) / triangle_count(i - 1)));
	}
}

/* llvmpipe chooses its threads once in a process, so each race with it is run in a child. */
static void run_in_child(void (*run)(struct result *results, int threads), struct result *results,
                         size_t count, int threads)
{
	struct error error;
	error_set(&error, "the race with llvmpipe did not finish");
	size_t bytes = count * sizeof(*results);
	void *shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (shared == MAP_FAILED)
		bench_fail(&error);
	fflush(stdout);
	pid_t child = fork();
	if (child == 0) {
		/* With 0, llvmpipe draws on the caller's thread. */
		setenv("LP_NUM_THREADS", threads == 1 ? "0" : "2", true);
		setenv("GALLIUM_DRIVER", "llvmpipe", true);
		run(shared, threads);
		_exit(EXIT_SUCCESS);
	}
	int status;
	if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
		bench_fail(&error);
	memcpy(results, shared, bytes);
	munmap(shared, bytes);
}

void bench_torus(void)
{
	struct result results[LENGTH_OF(tori)];
	for (int threads = 1; threads <= 2; threads++) {
		run_in_child(race_tori, results, LENGTH_OF(results), threads);
		report(results, threads);
	}
}

static const struct {
	const char *name, *file;
	double least_speedup;
	int tubes_across;
} products[] = {
	{"helmet", "models/gltf-helmet/FlightHelmet.gltf", 3},
	{"product with 2K maps", "product.gltf", 2},
	{"4 open tubes", "tubes.stl", 2, 2},
	{"196 open tubes", "tubes.stl", 2, 14},
};

/* Each with nothing but `model`, beside the finest torus. The helmet is in the corpus. */
static void race_products(struct result *results, int threads)
{
	struct error error;
	struct mesh mesh;
	size_t finest = LENGTH_OF(tori) - 1;
	if (!shape_build_torus(tori[finest].rings, tori[finest].sides, &mesh, &error))
		bench_fail(&error);
	write_product(&mesh);
	struct peer peer;
	peer_init(&peer, &mesh);
	const char *corpus = getenv("VITRINE_CORPUS");
	for (size_t i = corpus ? 0 : 1; i < LENGTH_OF(products); i++) {
		char lines[1024];
		if (products[i].tubes_across > 0)
			write_tubes(products[i].tubes_across);
		snprintf(lines, sizeof(lines), "model = %s/%s", i == 0 ? corpus : ".", products[i].file);
		struct rig *rig = rig_create((struct rig_options){lines, .threads = threads});
		struct contender contenders[] = {rig_contender(rig), {peer_draw, &peer, peer.buffers}};
		race(contenders, LENGTH_OF(contenders));
		results[i] = (struct result){contenders[0].median_ms, contenders[1].median_ms};
		rig_destroy(rig);
	}
	peer_finish(&peer);
	mesh_finish(&mesh);
}

void bench_products(void)
{
	struct result results[LENGTH_OF(products)];
	run_in_child(race_products, results, LENGTH_OF(results), 1);
	for (size_t i = 0; i < LENGTH_OF(products); i++) {
		if (results[i].own_ms > 0)
			report_speedup(products[i].name, results[i].own_ms, "llvmpipe's torus",
			               results[i].peer_ms, products[i].least_speedup);
		else
			printf("%s: skipped without VITRINE_CORPUS\n", products[i].name);
	}
}
