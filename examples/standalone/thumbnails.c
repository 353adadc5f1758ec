// The core of a thumbnail service: bytes of a GLB in, bytes of a PNG out, on two threads that have a device each.
//
//     thumbnails MODEL.glb...    writes MODEL.glb.png beside each; the files stand in for requests and replies
#include <diorama/diorama.h>
#include <diorama/platform.h>

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREAD_COUNT = 2, SIZE = 256, MAX_REQUEST_BYTES = 64 << 20 };

typedef struct request_queue {
    char **paths;
    int count;
    atomic_int next, done;
} request_queue;

// Release *out_png with dio_free.
static dio_status make_thumbnail(dio_studio studio, const void *glb, size_t size, void **out_png, size_t *out_size) {
    dio_model_options limits = dio_model_defaults();
    limits.max_decoded_bytes = limits.max_image_bytes = 512 << 20;
    limits.max_texture_size = 2 * SIZE;
    dio_shot shot = dio_shot_defaults();
    shot.width = shot.height = SIZE;
    dio_model model = {0};
    dio_image picture = {0};
    dio_status status = dio_model_load_memory(glb, size, &limits, &model);
    if (!status) status = dio_studio_render(studio, model, &shot, &picture);
    if (!status) status = dio_image_encode(picture, NULL, out_png, out_size);
    dio_image_destroy(picture);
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

static bool answer(dio_studio studio, const char *path, void *request) {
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

static void serve(void *argument) {
    request_queue *queue = argument;
    dio_gpu gpu = {0};
    dio_studio studio = {0};
    void *request = malloc(MAX_REQUEST_BYTES);
    bool ready = !dio_gpu_create(NULL, &gpu) && !dio_studio_create(gpu, &studio);
    if (!ready) complain("thumbnails", dio_last_error()->message);
    for (int i; ready && request && (i = queue->next++) < queue->count;)
        queue->done += answer(studio, queue->paths[i], request);
    free(request);
    dio_gpu_destroy(gpu); // with the studio
}

int main(int argc, char **argv) {
    request_queue queue = {.paths = argv + 1, .count = argc - 1};
    dio_os_thread threads[THREAD_COUNT];
    int started = 0;
    dio_gpu_prepare(); // it may change the environment, so it comes before the threads
    while (started < THREAD_COUNT && !dio_os_thread_start(serve, &queue, &threads[started])) started++;
    while (started > 0) dio_os_thread_join(threads[--started]);
    return queue.done != queue.count;
}
