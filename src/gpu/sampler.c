#include "gpu/sampler.h"

#include "base/options.h"

#include <math.h>

// Direct3D 12's heap of samplers holds this many, and Vulkan promises 4,000.
enum { MAX_SAMPLERS = 2048 };

DIO_DEFINE_DEFAULTS(dio_sampler_options, dio_sampler, wrap_w, .mag_filter = DIO_FILTER_LINEAR,
                    .min_filter = DIO_FILTER_LINEAR, .mip_filter = DIO_FILTER_LINEAR, .max_lod = 32, .anisotropy = 1);

static void release_sampler(gpu_child *child) {
    dio_release(((gpu_sampler *)child)->object);
}

const gpu_kind dio_sampler_child = {{"sampler"}, release_sampler};

static dio_status check_options(const dio_sampler_options *options) {
    DIO_REQUIRE_ENUM(options->mag_filter, DIO_FILTER_LINEAR);
    DIO_REQUIRE_ENUM(options->min_filter, DIO_FILTER_LINEAR);
    DIO_REQUIRE_ENUM(options->mip_filter, DIO_FILTER_LINEAR);
    DIO_REQUIRE_ENUM(options->wrap_u, DIO_WRAP_MIRROR);
    DIO_REQUIRE_ENUM(options->wrap_v, DIO_WRAP_MIRROR);
    DIO_REQUIRE_ENUM(options->wrap_w, DIO_WRAP_MIRROR);
    DIO_REQUIRE_ENUM(options->compare, DIO_COMPARE_ALWAYS);
    if (!(options->min_lod >= 0 && options->min_lod <= options->max_lod && isfinite(options->max_lod))) {
        return dio_fail(DIO_ARGUMENT, "options.min_lod", "%g to %g is not a finite range from 0 up", options->min_lod,
                        options->max_lod);
    }
    bool is_linear = options->mag_filter && options->min_filter && options->mip_filter;
    if (options->anisotropy < 1 || options->anisotropy > (is_linear ? 16 : 1)) {
        return dio_fail(DIO_ARGUMENT, "options.anisotropy", "%u is not 1, or up to 16 with every filter linear",
                        options->anisotropy);
    }
    return DIO_OK;
}

static dio_status build(gpu_sampler *sampler, const dio_sampler_options *options, uint64_t key) {
    gpu_device *device = sampler->child.device;
    sampler->compares = options->compare != DIO_COMPARE_NONE;
    sampler->filters = options->mag_filter || options->min_filter || options->mip_filter;
    void *native = NULL;
    DIO_TRY(device->backend->create_sampler(device->driver, options, &native));
    DIO_TRY(dio_object_create(device, GPU_SAMPLER, native, NULL, 0, &sampler->object));
    return dio_table_put(&device->samplers, key, sampler);
}

dio_status dio_sampler_get(dio_gpu gpu, const dio_sampler_options *given, dio_sampler *out) {
    DIO_REQUIRE(out);
    gpu_device *device = NULL;
    DIO_TRY(dio_device_use(gpu, &device));
    dio_sampler_options options = dio_sampler_defaults();
    DIO_TRY(dio_read_options(&options, given, "options"));
    DIO_TRY(check_options(&options));
    uint64_t key = dio_hash(0, &options, sizeof options);
    gpu_sampler *sampler = dio_table_get(&device->samplers, key);
    if (sampler) {
        out->id = sampler->child.id;
        return DIO_OK;
    }
    if (device->samplers.count >= MAX_SAMPLERS) {
        return dio_fail(DIO_LIMIT, "options", "the device already has %d different samplers", MAX_SAMPLERS);
    }
    sampler = dio_child_create(device, &dio_sampler_child, sizeof *sampler);
    if (!sampler) return dio_last_status();
    return dio_child_finish(&sampler->child, build(sampler, &options, key), &out->id);
}
