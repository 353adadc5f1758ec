#include "gpu/backend/wgpu/window_systems.h"

#include "base/error.h"

#if defined(_WIN32)

#include "base/platform/library.h"

dio_status dio_wgpu_check_window_system(const dio_adapter *adapter, const dio_swapchain_options *options) {
    (void)adapter;
    dio_library *user = dio_library_open("user32.dll");
    int (*is_window)(void *) = (int (*)(void *))dio_library_function(user, "IsWindow");
    bool exists = is_window && is_window(options->window);
    dio_library_close(user);
    return exists ? DIO_OK : dio_fail(DIO_ARGUMENT, "options.window", "is not the handle of a window");
}

#elif defined(__APPLE__)

dio_status dio_wgpu_check_window_system(const dio_adapter *adapter, const dio_swapchain_options *options) {
    (void)adapter, (void)options;
    return DIO_OK;
}

#else

#include "base/platform/environment.h"
#include "base/platform/library.h"

#include <diorama/platform.h>

#include <stdio.h>
#include <string.h>

// VkExtensionProperties and vkEnumerateInstanceExtensionProperties, without Vulkan's headers.
typedef struct vulkan_extension {
    char name[256];
    uint32_t version;
} vulkan_extension;
typedef int32_t (*list_extensions_fn)(const char *layer, uint32_t *count, vulkan_extension *out);

static bool vulkan_has(const char *wanted) {
    dio_library *loader = dio_library_open_loaded("libvulkan.so.1"); // the one that wgpu-native opened
    if (!loader) return false;
    list_extensions_fn list =
        (list_extensions_fn)dio_library_function(loader, "vkEnumerateInstanceExtensionProperties");
    vulkan_extension extensions[128];
    uint32_t count = DIO_COUNT_OF(extensions);
    if (!list || list(NULL, &count, extensions) < 0) count = 0;
    dio_library_close(loader);
    for (uint32_t i = 0; i < count; i++) {
        if (!strcmp(extensions[i].name, wanted)) return true;
    }
    return false;
}

// Looks for the socket where libwayland would.
static bool has_wayland_compositor(void) {
    const char *name = dio_environment_get("WAYLAND_DISPLAY"), *folder = dio_environment_get("XDG_RUNTIME_DIR");
    if (!name) name = "wayland-0";
    if (*name != '/' && !folder) return false;
    char path[4096];
    dio_file_info socket = {0};
    (void)snprintf(path, sizeof path, "%s/%s", *name == '/' ? "" : folder, name);
    dio_mute_errors();
    (void)dio_get_file_info(path, &socket);
    dio_unmute_errors();
    return socket.kind == DIO_FILE_SPECIAL;
}

dio_status dio_wgpu_check_window_system(const dio_adapter *adapter, const dio_swapchain_options *options) {
    dio_window_system system = options->system;
    bool is_wayland = system == DIO_SYSTEM_WAYLAND;
    if (adapter->backend == DIO_BACKEND_GL) {
        // Where there is a compositor, that back end opens EGL on it and then cannot show X11 windows. For a Wayland
        // window it opens EGL again, under the device that is using it.
        if (!is_wayland && !has_wayland_compositor()) return DIO_OK;
        return dio_fail_with_fix(DIO_UNSUPPORTED, "window", "Use Vulkan, or set WAYLAND_DISPLAY=none to use Xwayland.",
                                 "OpenGL cannot present on a Wayland desktop");
    }
    const char *x11_extension = system == DIO_SYSTEM_XCB ? "VK_KHR_xcb_surface" : "VK_KHR_xlib_surface";
    if (vulkan_has(is_wayland ? "VK_KHR_wayland_surface" : x11_extension)) return DIO_OK;
    return dio_fail_with_fix(DIO_UNSUPPORTED, "window", "Use another window system, or another adapter.",
                             "%s cannot present on %s", adapter->name, is_wayland ? "Wayland" : "X11");
}

#endif
