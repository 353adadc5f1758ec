// The core of a thumbnail service: bytes of a GLB in, bytes of a PNG out, on two threads that have a device each.
//
//     thumbnails MODEL.glb...    writes MODEL.glb.png beside each; the files stand in for requests and replies
#include <diorama/diorama.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREAD_COUNT = 2, SIZE = 256, MAX_REQUEST_BYTES = 64 << 20 };

// What one thread keeps from one request to the next.
typedef struct photo_studio {
    dio_gpu gpu;
    dio_renderer renderer;
    dio_target target;
    dio_environment environment;
} photo_studio;

typedef struct request_queue {
    char **paths;
    int count;
    atomic_int next, done;
} request_queue;

static dio_status open_studio(photo_studio *studio) {
    dio_image panorama = {0};
    dio_environment_generator generator;
    studio->environment = dio_environment_defaults();
    dio_status status = dio_gpu_create(NULL, &studio->gpu);
    if (!status) status = dio_renderer_create(studio->gpu, NULL, &studio->renderer);
    if (!status) status = dio_target_create(studio->gpu, SIZE, SIZE, NULL, &studio->target);
    if (!status) status = dio_environment_generator_create(studio->gpu, &generator);
    if (!status) status = dio_studio_image_create(256, &panorama);
    if (!status) status = dio_environment_from_image(generator, panorama, NULL, &studio->environment);
    dio_image_destroy(panorama);
    return status;
}

static dio_status shoot(const photo_studio *studio, dio_stage stage, dio_image *out) {
    dio_stage_content content = dio_stage_content_defaults();
    dio_camera camera = dio_camera_defaults();
    dio_bounds box;
    dio_status status = dio_stage_update(stage, &content);
    if (!status) status = dio_stage_get_bounds(stage, DIO_NO_INDEX, &camera.origin, &box);
    if (!status) status = dio_camera_frame_bounds(&camera, box, 1, NULL);

    dio_scene scene = dio_scene_defaults();
    scene.surfaces = content.surfaces, scene.surface_count = content.surface_count;
    scene.lights = content.lights, scene.light_count = content.light_count;
    scene.camera = &camera;
    scene.environment = &studio->environment;
    scene.background = (dio_rgba){0, 0, 0, 0};
    scene.straight_alpha = scene.msaa = true;

    dio_frame frame;
    if (!status) status = dio_frame_begin(studio->gpu, &frame);
    if (status) return status;
    dio_renderer_render(studio->renderer, frame, studio->target, &scene, NULL);
    status = dio_frame_submit(frame);
    return status ? status : dio_target_read_image(studio->target, out);
}

// Release *out_png with dio_free.
static dio_status make_thumbnail(const photo_studio *studio, const void *glb, size_t size, void **out_png,
                                 size_t *out_size) {
    dio_model_options limits = dio_model_defaults();
    limits.max_decoded_bytes = limits.max_image_bytes = 512 << 20;
    limits.max_texture_size = 2 * SIZE;
    dio_model model = {0};
    dio_stage stage = {0};
    dio_image picture = {0};
    dio_status status = dio_model_load_memory(glb, size, &limits, &model);
    if (!status) status = dio_stage_create(model, NULL, &stage);
    if (!status) status = shoot(studio, stage, &picture);
    if (!status) status = dio_image_encode(picture, NULL, out_png, out_size);
    dio_image_destroy(picture);
    dio_stage_destroy(stage);
    dio_model_destroy(model);
    return status;
}

static bool complain(const char *path, const char *problem) {
    fprintf(stderr, "%s: %s\n", path, problem);
    return false;
}

static bool reply(const char *path, const void *png, size_t size) {
    char name[FILENAME_MAX];
    FILE *file = snprintf(name, sizeof name, "%s.png", path) < FILENAME_MAX ? fopen(name, "wb") : NULL;
    if (!file) return complain(path, "cannot create its thumbnail");
    bool written = fwrite(png, 1, size, file) == size;
    return (fclose(file) == 0 && written) || complain(path, "cannot write its thumbnail");
}

static bool answer(const photo_studio *studio, const char *path, void *request) {
    FILE *file = fopen(path, "rb");
    if (!file) return complain(path, "cannot be opened");
    size_t size = fread(request, 1, MAX_REQUEST_BYTES, file);
    fclose(file);
    if (size == MAX_REQUEST_BYTES) return complain(path, "is too large");

    void *png;
    if (make_thumbnail(studio, request, size, &png, &size)) return complain(path, dio_last_error()->message);
    bool sent = reply(path, png, size);
    dio_free(png);
    return sent;
}

static void *serve(void *argument) {
    request_queue *queue = argument;
    photo_studio studio = {0};
    void *request = malloc(MAX_REQUEST_BYTES);
    bool ready = !open_studio(&studio) || complain("thumbnails", dio_last_error()->message);
    for (int i; ready && request && (i = queue->next++) < queue->count;)
        queue->done += answer(&studio, queue->paths[i], request);
    free(request);
    dio_environment_destroy(&studio.environment);
    dio_gpu_destroy(studio.gpu); // with the renderer, the target and the generator
    return NULL;
}

int main(int argc, char **argv) {
    request_queue queue = {.paths = argv + 1, .count = argc - 1};
    pthread_t threads[THREAD_COUNT];
    int started = 0;
    dio_gpu_prepare(); // it may change the environment, so it comes before the threads
    while (started < THREAD_COUNT && pthread_create(&threads[started], NULL, serve, &queue) == 0) started++;
    while (started > 0) pthread_join(threads[--started], NULL);
    return queue.done != queue.count;
}
