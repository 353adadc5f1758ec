// Preloaded into the build for Linux, so that lavapipe calls itself an integrated GPU, as Wine's Direct3D 12 does.
// Diorama gives a GPU more samples and bounces than a CPU, so only then can their pictures be compared.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_NEXT
#include <dlfcn.h>
#include <webgpu.h>

WGPUStatus wgpuAdapterGetInfo(WGPUAdapter adapter, WGPUAdapterInfo *info) {
    WGPUProcAdapterGetInfo real = (WGPUProcAdapterGetInfo)dlsym(RTLD_NEXT, "wgpuAdapterGetInfo");
    WGPUStatus status = real(adapter, info);
    info->adapterType = WGPUAdapterType_IntegratedGPU;
    return status;
}
