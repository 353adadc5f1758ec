// A window's pictures. One is acquired while a frame is replayed and presented straight after, so none is held between
// calls, and the surface is configured only then, for a size that is never 0.
#include "gpu/backend/wgpu/driver.h"

#include "gpu/backend/wgpu/window_systems.h"
#include "gpu/format.h"

struct wgpu_swapchain {
    WGPUSurface surface; // NULL once the target is destroyed
    dio_format format;
    bool is_transparent;
    WGPUSurfaceConfiguration configuration; // with a width of 0 when it must be made again
    dio_present_mode wanted_mode;
    bool was_configured;
    WGPUTexture picture;
    WGPUTextureView view;
    WGPUTextureView stand_in; // for the frame that is being replayed
    uint32_t stand_in_width, stand_in_height;
};

static WGPUSurface make_surface(WGPUInstance instance, const dio_swapchain_options *options) {
    void *display = options->display, *window = options->window;
    WGPUSurfaceSourceXlibWindow xlib = {{.sType = WGPUSType_SurfaceSourceXlibWindow}, display, options->window_id};
    WGPUSurfaceSourceXCBWindow xcb = {
        {.sType = WGPUSType_SurfaceSourceXCBWindow}, display, (uint32_t)options->window_id};
    WGPUSurfaceSourceWaylandSurface wayland = {{.sType = WGPUSType_SurfaceSourceWaylandSurface}, display, window};
    WGPUSurfaceSourceWindowsHWND win32 = {{.sType = WGPUSType_SurfaceSourceWindowsHWND}, display, window};
    WGPUSurfaceSourceMetalLayer metal = {{.sType = WGPUSType_SurfaceSourceMetalLayer}, window};
    const WGPUChainedStruct *sources[] = {&xlib.chain, &xcb.chain, &wayland.chain, &win32.chain, &metal.chain};
    return wgpuInstanceCreateSurface(instance, &(WGPUSurfaceDescriptor){.nextInChain = sources[options->system]});
}

static bool is_of_this_platform(dio_window_system system) {
#if defined(_WIN32)
    return system == DIO_SYSTEM_WIN32;
#elif defined(__APPLE__)
    return system == DIO_SYSTEM_METAL;
#else
    return system <= DIO_SYSTEM_WAYLAND;
#endif
}

// Free them if this returns true.
static bool get_capabilities(const wgpu_driver *driver, WGPUSurface surface, WGPUSurfaceCapabilities *out) {
    *out = (WGPUSurfaceCapabilities){0};
    if (wgpuSurfaceGetCapabilities(surface, driver->handles.adapter, out) != WGPUStatus_Success) return false;
    if (out->formatCount && out->presentModeCount && out->alphaModeCount) return true;
    wgpuSurfaceCapabilitiesFreeMembers(*out);
    return false;
}

static dio_format choose_format(const wgpu_driver *driver, WGPUSurface surface, bool srgb) {
    WGPUSurfaceCapabilities capabilities;
    if (!get_capabilities(driver, surface, &capabilities)) return DIO_FORMAT_NONE;
    dio_format chosen = DIO_FORMAT_NONE;
    for (size_t i = 0; i < capabilities.formatCount && !chosen; i++) {
        dio_format format = dio_wgpu_format_from(capabilities.formats[i]);
        bool has_bytes = format >= DIO_FORMAT_RGBA8_UNORM && format <= DIO_FORMAT_BGRA8_SRGB;
        if (has_bytes && (dio_format_of(format)->linear != DIO_FORMAT_NONE) == srgb) chosen = format;
    }
    wgpuSurfaceCapabilitiesFreeMembers(capabilities);
    return chosen;
}

dio_status dio_wgpu_create_swapchain(gpu_driver *context, const dio_swapchain_options *options, dio_format *out_format,
                                     void **out) {
    wgpu_driver *driver = context;
    if (!driver->handles.instance)
        return dio_fail(DIO_UNSUPPORTED, "gpu", "the device was adopted without its instance");
    if (!is_of_this_platform(options->system)) {
        return dio_fail(DIO_UNSUPPORTED, "options.system", "this platform has no such windows");
    }
    DIO_TRY(dio_wgpu_check_alive(driver));
    DIO_TRY(dio_wgpu_check_window_system(&driver->adapter, options));
    wgpu_swapchain *swapchain = dio_allocate(1, sizeof *swapchain);
    if (!swapchain) return DIO_OUT_OF_MEMORY;
    swapchain->surface = make_surface(driver->handles.instance, options);
    swapchain->is_transparent = options->transparent;
    swapchain->format = *out_format = choose_format(driver, swapchain->surface, options->srgb);
    if (!swapchain->format) {
        dio_wgpu_free_swapchain(driver, swapchain);
        return dio_fail(DIO_UNSUPPORTED, "window", "%s cannot present 8-bit colour to it", driver->adapter.name);
    }
    *out = swapchain;
    return DIO_OK;
}

void dio_wgpu_leave_window(gpu_driver *context, void *object) {
    const wgpu_driver *driver = context;
    wgpu_swapchain *swapchain = object;
    if (!swapchain->surface) return;
    if (swapchain->was_configured && !driver->is_lost) wgpuDevicePoll(driver->handles.device, true, NULL);
    wgpuSurfaceRelease(swapchain->surface);
    swapchain->surface = NULL;
}

void dio_wgpu_free_swapchain(wgpu_driver *driver, wgpu_swapchain *swapchain) {
    dio_wgpu_leave_window(driver, swapchain);
    dio_free(swapchain);
}

// ---- Each frame ----

static WGPUPresentMode choose_mode(const WGPUSurfaceCapabilities *capabilities, dio_present_mode wanted) {
    static const WGPUPresentMode modes[] = {WGPUPresentMode_Fifo, WGPUPresentMode_Mailbox, WGPUPresentMode_Immediate};
    for (int mode = (int)wanted; mode >= 0; mode--) {
        for (size_t i = 0; i < capabilities->presentModeCount; i++) {
            if (capabilities->presentModes[i] == modes[mode]) return modes[mode];
        }
    }
    return capabilities->presentModes[0];
}

static WGPUCompositeAlphaMode choose_alpha(const WGPUSurfaceCapabilities *capabilities, bool is_transparent) {
    WGPUCompositeAlphaMode wanted =
        is_transparent ? WGPUCompositeAlphaMode_Premultiplied : WGPUCompositeAlphaMode_Opaque;
    for (size_t i = 0; i < capabilities->alphaModeCount; i++) {
        if (capabilities->alphaModes[i] == wanted) return wanted;
    }
    return capabilities->alphaModes[0];
}

// A failure to configure aborts, so this asks first whether the window is still there to be presented to.
static bool configure(const wgpu_driver *driver, wgpu_swapchain *swapchain, const gpu_pass *pass) {
    WGPUSurfaceCapabilities capabilities;
    if (!get_capabilities(driver, swapchain->surface, &capabilities)) return false;
    swapchain->wanted_mode = pass->present_mode;
    swapchain->configuration =
        (WGPUSurfaceConfiguration){.device = driver->handles.device,
                                   .format = dio_format_to_wgpu(swapchain->format),
                                   .usage = WGPUTextureUsage_RenderAttachment,
                                   .width = pass->width,
                                   .height = pass->height,
                                   .alphaMode = choose_alpha(&capabilities, swapchain->is_transparent),
                                   .presentMode = choose_mode(&capabilities, pass->present_mode)};
    wgpuSurfaceCapabilitiesFreeMembers(capabilities);
    wgpuSurfaceConfigure(swapchain->surface, &swapchain->configuration);
    swapchain->was_configured = true;
    return true;
}

static bool has_size_of(const wgpu_swapchain *swapchain, const gpu_pass *pass) {
    return swapchain->configuration.width == pass->width && swapchain->configuration.height == pass->height;
}

static void try_to_acquire(const wgpu_driver *driver, wgpu_swapchain *swapchain, const gpu_pass *pass) {
    bool is_current = has_size_of(swapchain, pass) && swapchain->wanted_mode == pass->present_mode;
    if (!is_current && !configure(driver, swapchain, pass)) return;
    WGPUSurfaceTexture next = {.status = WGPUSurfaceGetCurrentTextureStatus_Error};
    wgpuSurfaceGetCurrentTexture(swapchain->surface, &next);
    if (next.texture) {
        swapchain->picture = next.texture;
        swapchain->view = wgpuTextureCreateView(next.texture, NULL);
    } else if (next.status != WGPUSurfaceGetCurrentTextureStatus_Timeout) {
        swapchain->configuration.width = 0;
    }
}

static WGPUTextureView find_stand_in(const wgpu_driver *driver, wgpu_swapchain *swapchain, const gpu_pass *pass) {
    if (swapchain->stand_in && swapchain->stand_in_width == pass->width && swapchain->stand_in_height == pass->height) {
        return swapchain->stand_in;
    }
    if (swapchain->stand_in) wgpuTextureViewRelease(swapchain->stand_in);
    gpu_texture_desc desc = {pass->width, pass->height, 1, 1, 1, GPU_RENDERED, swapchain->format, DIO_TEXTURE_2D};
    WGPUTexture texture = dio_wgpu_make_texture(driver, &desc);
    swapchain->stand_in = wgpuTextureCreateView(texture, NULL);
    swapchain->stand_in_width = pass->width;
    swapchain->stand_in_height = pass->height;
    wgpuTextureRelease(texture);
    return swapchain->stand_in;
}

WGPUTextureView dio_wgpu_acquire(wgpu_driver *driver, const gpu_pass *pass) {
    wgpu_swapchain *swapchain = pass->swapchain;
    bool is_shown = swapchain->surface && !pass->is_hidden && !swapchain->stand_in;
    // An outdated surface is configured again and tried once more.
    for (int attempt = 0; attempt < 2 && is_shown && !swapchain->picture; attempt++) {
        try_to_acquire(driver, swapchain, pass);
        if (swapchain->configuration.width) break;
    }
    return swapchain->picture && has_size_of(swapchain, pass) ? swapchain->view
                                                              : find_stand_in(driver, swapchain, pass);
}

void dio_wgpu_end_picture(wgpu_swapchain *swapchain, bool presents) {
    if (swapchain->stand_in) wgpuTextureViewRelease(swapchain->stand_in);
    swapchain->stand_in = NULL;
    if (!swapchain->picture) return;
    // Vulkan gets an unpresented picture back only with a new swapchain.
    if (!presents || wgpuSurfacePresent(swapchain->surface) != WGPUStatus_Success) swapchain->configuration.width = 0;
    wgpuTextureViewRelease(swapchain->view);
    wgpuTextureRelease(swapchain->picture);
    swapchain->picture = NULL;
}
