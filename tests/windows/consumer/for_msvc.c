// Built as Visual Studio would, by clang-cl and its linker. It uses no C library, since Microsoft's is not free to
// fetch.
#include <diorama/diorama.h>

int _fltused; // which code with floats refers to, and the C library would define

__declspec(dllimport) void ExitProcess(unsigned status);
void start(void);

// Structs go both ways by value and by address, and one that the DLL fills must be as large as this compiler thinks.
static int render(void) {
    static dio_shot shot;
    dio_gpu gpu;
    dio_studio studio;
    dio_model model;
    dio_image picture;
    dio_shot_init(&shot, sizeof shot);
    shot.width = shot.height = 64;
    if (dio_srgb_hex(0xff0000).r != 1) return 2;
    return dio_gpu_create(NULL, &gpu) || dio_studio_create(gpu, &studio) || dio_model_load("a.glb", NULL, &model) ||
           dio_studio_render(studio, model, &shot, &picture) || dio_image_save(picture, "msvc.png", NULL);
}

// Returning would end only this thread, and the driver's would keep the process alive.
void start(void) {
    ExitProcess((unsigned)render());
}
