// From a GLFW window to the handles that a swapchain needs.
#include "base/compiler.h"
#include "base/error.h"
#include "window/glfw.h"

#if defined(_WIN32)

#define GLFW_EXPOSE_NATIVE_WIN32
#include <GLFW/glfw3native.h>

dio_status dio_window_describe(GLFWwindow *window, dio_swapchain_options *out) {
    out->system = DIO_SYSTEM_WIN32;
    out->display = GetModuleHandleW(NULL);
    out->window = glfwGetWin32Window(window);
    return DIO_OK;
}

#elif defined(__APPLE__)

#include "base/platform/metal_layer.h"

// Declared here because glfw3native.h needs the headers of Apple's frameworks.
void *glfwGetCocoaWindow(GLFWwindow *window);

dio_status dio_window_describe(GLFWwindow *window, dio_swapchain_options *out) {
    void *layer = dio_attach_metal_layer(glfwGetCocoaWindow(window));
    if (!layer) return dio_fail(DIO_WINDOW_UNAVAILABLE, "", "Metal is not available");
    out->system = DIO_SYSTEM_METAL;
    out->window = layer;
    return DIO_OK;
}

#else

// Declared here because glfw3native.h needs each system's own headers, and weak because GLFW may be built for only one.
DIO_WEAK void *glfwGetX11Display(void);
DIO_WEAK unsigned long glfwGetX11Window(GLFWwindow *window);
DIO_WEAK void *glfwGetWaylandDisplay(void);
DIO_WEAK void *glfwGetWaylandWindow(GLFWwindow *window);

dio_status dio_window_describe(GLFWwindow *window, dio_swapchain_options *out) {
    if (glfwGetPlatform() == GLFW_PLATFORM_X11) {
        out->system = DIO_SYSTEM_XLIB;
        out->display = glfwGetX11Display();
        out->window_id = glfwGetX11Window(window);
    } else if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) {
        out->system = DIO_SYSTEM_WAYLAND;
        out->display = glfwGetWaylandDisplay();
        out->window = glfwGetWaylandWindow(window);
    } else {
        return dio_fail(DIO_WINDOW_UNAVAILABLE, "", "there is neither an X11 nor a Wayland display");
    }
    return DIO_OK;
}

#endif
