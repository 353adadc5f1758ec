// Readies a Linux process for drivers: the Vulkan loader finds the lavapipe that was installed with wgpu-native, that
// driver loads whatever the process has loaded before, and those that cannot start keep quiet about it.
#include "gpu/backend/wgpu/environment.h"

#include <diorama/gpu.h>

#ifdef __linux__

#include "base/error.h"
#include "base/platform/environment.h"
#include "base/platform/library.h"
#include "base/platform/pages.h"
#include "base/platform/thread.h"

#include <diorama/platform.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct path {
    char text[4096];
} path;

static path libraries;       // the folder that holds wgpu-native, if it is known
static bool has_lavapipe;    // its manifest lies beside that folder
static char load_error[256]; // of lavapipe

// Empty if it would not fit.
static path join(const char *folder, const char *name) {
    path joined;
    if ((size_t)snprintf(joined.text, sizeof joined.text, "%s/%s", folder, name) >= sizeof joined.text)
        joined.text[0] = '\0';
    return joined;
}

// ---- Finding lavapipe ----

static bool user_names_drivers(void) {
    return dio_environment_get("VK_DRIVER_FILES") || dio_environment_get("VK_ICD_FILENAMES");
}

static void add_if_lavapipe(const char *name, void *folder) {
    if (strncmp(name, "lvp_icd", strlen("lvp_icd")) != 0 || !strstr(name, ".json")) return;
    has_lavapipe = true;
    if (!user_names_drivers()) dio_environment_set_default("VK_ADD_DRIVER_FILES", join(folder, name).text);
}

static void add_lavapipe(void) {
    path manifests = join(libraries.text, "../share/vulkan/icd.d");
    dio_saved_error before;
    dio_save_error(&before);
    dio_mute_errors();
    (void)dio_list_folder(manifests.text, add_if_lavapipe, manifests.text); // not every installation has the folder
    dio_unmute_errors();
    dio_restore_error(&before);
}

// ---- Loading it ----

// A library is loaded once for each name. So if EGL or a toolkit has loaded the system's copy of one of these, lavapipe
// gets that copy, which may be too old to have every function that it needs. Ours is then loaded by its path as well.
static const char *const shadowed_libraries[] = {"libxcb-dri3.so.0", "libxcb-present.so.0", "libdrm.so.2"};

static void load_lavapipe(void) {
    if (!has_lavapipe) return;
    path driver = join(libraries.text, "libvulkan_lvp.so");
    for (size_t i = 0; !dio_library_open(driver.text); i++) {
        const char *error = dio_library_error();
        if (i == DIO_COUNT_OF(shadowed_libraries) || !strstr(error, "symbol")) {
            snprintf(load_error, sizeof load_error, "%s", error);
            return;
        }
        (void)dio_library_open_global(join(libraries.text, shadowed_libraries[i]).text);
    }
}

const char *dio_wgpu_load_lavapipe(void) {
    static dio_once once = DIO_ONCE_INIT;
    dio_gpu_prepare();
    const char *named = dio_environment_get("VK_DRIVER_FILES");
    if (!named) named = dio_environment_get("VK_ICD_FILENAMES");
    if (named && !strstr(named, "lvp_icd")) return NULL;
    dio_call_once(&once, load_lavapipe);
    return load_error[0] ? load_error : NULL;
}

// ---- The rest ----

typedef void (*wayland_log_fn)(const char *format, va_list arguments);

static void ignore_message(const char *format, va_list arguments) {
    (void)format, (void)arguments;
}

// Drivers try to reach a Wayland compositor, and on a server libwayland prints that there cannot be one. The library
// stays loaded, or it would forget the handler.
static void silence_wayland(void) {
    if (dio_environment_get("XDG_RUNTIME_DIR") || dio_environment_get("WAYLAND_DISPLAY")) return;
    dio_library *wayland = dio_library_open("libwayland-client.so.0");
    void (*set_handler)(wayland_log_fn) =
        (void (*)(wayland_log_fn))dio_library_function(wayland, "wl_log_set_handler_client");
    if (set_handler) set_handler(ignore_message);
}

static void prepare(void) {
    if (dio_get_memory_limit()) dio_conserve_address_space(); // a driver on the CPU starts many threads
    if (dio_library_folder("libwgpu_native.", libraries.text, sizeof libraries.text)) {
        // wgpu-native finds the loader beside it by its run path, which is not searched when a sanitizer wraps dlopen.
        (void)dio_library_open(join(libraries.text, "libvulkan.so.1").text);
        add_lavapipe();
    }
    silence_wayland();
    dio_environment_set_default("EGL_LOG_LEVEL", "fatal"); // Mesa otherwise prints each display that it cannot open
}

void dio_gpu_prepare(void) {
    static dio_once once = DIO_ONCE_INIT;
    dio_call_once(&once, prepare);
}

#else

const char *dio_wgpu_load_lavapipe(void) {
    return NULL;
}

void dio_gpu_prepare(void) {
}

#endif
