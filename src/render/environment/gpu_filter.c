#include "render/environment/gpu_filter.h"

#include "base/error.h"

#include <diorama/frame.h>

#include <math.h>

enum {
    MIN_SOURCE_SIZE = 32,
    MAX_SOURCE_SIZE = 2048,
    MAX_PROJECTION_TAPS = 16, // along a texel's side
};

// One run of the filter.
typedef struct job {
    dio_gpu_filter *filter;
    const dio_environment_options *options;
    dio_frame frame;
    dio_texture source; // the panorama as a cube with every mip
    uint32_t source_size;
    float gain; // what the source's values must be multiplied by to give light
} job;

static dio_status create_step(dio_shader shader, const char *entry, dio_draw *out) {
    if (out->id) return DIO_OK;
    dio_draw_options options = dio_effect_defaults();
    options.label = "environment generator";
    options.fragment_entry = entry;
    DIO_TRY(dio_effect_create(shader, &options, out));
    // The steps share one uniform, and a draw wants every member set.
    return dio_draw_set(*out, DIO_VALUES(DIO_UINTS("job.count", 0), DIO_UINTS("job.encoding", 0)));
}

static dio_status create_steps(dio_gpu_filter *filter) {
    dio_shader shader = {0};
    DIO_TRY(dio_shader_load(filter->gpu, "diorama/environment/generate", NULL, &shader));
    dio_status status = create_step(shader, "project", &filter->project);
    if (!status) status = create_step(shader, "resample", &filter->resample);
    if (!status) status = create_step(shader, "reduce", &filter->reduce);
    if (!status) status = create_step(shader, "gather", &filter->gather);
    dio_shader_destroy(shader);
    return status;
}

void dio_gpu_filter_release(dio_gpu_filter *filter) {
    dio_draw_destroy(filter->project);
    dio_draw_destroy(filter->resample);
    dio_draw_destroy(filter->reduce);
    dio_draw_destroy(filter->gather);
}

static dio_status draw_faces(const job *j, dio_draw step, dio_texture cube, uint32_t mip, uint32_t size) {
    for (uint32_t face = 0; face < 6; face++) {
        DIO_TRY(dio_draw_set(step, DIO_VALUES(DIO_UINTS("job.face", face), DIO_FLOATS("job.size", (float)size))));
        dio_target target = {0};
        DIO_TRY(dio_target_from_textures(&(dio_attachment){cube, mip, face}, 1, NULL, &target));
        dio_status status = dio_frame_effect(j->frame, target, step);
        dio_target_destroy(target);
        DIO_TRY(status);
    }
    return DIO_OK;
}

// ---- The source cube ----

// Enough taps that they lie closer together than the panorama's pixels, so that none of those is missed.
static uint32_t projection_taps(const dio_texture_info *panorama, uint32_t cube_size) {
    if (panorama->kind == DIO_TEXTURE_CUBE) return (panorama->width + cube_size - 1) / cube_size;
    double pixels_per_radian = DIO_MAX(panorama->width / 2.0, panorama->height) / DIO_PI;
    return (uint32_t)ceil(2 * pixels_per_radian * 2 / cube_size);
}

static dio_status create_source(job *j, const dio_texture_info *panorama) {
    uint32_t size = MIN_SOURCE_SIZE;
    while (size < MAX_SOURCE_SIZE &&
           (size < j->options->size || projection_taps(panorama, size) > MAX_PROJECTION_TAPS)) {
        size *= 2;
    }
    dio_texture_options options = dio_texture_defaults();
    options.label = "environment source";
    options.format = dio_cube_format(j->filter->gpu, j->options);
    options.kind = DIO_TEXTURE_CUBE;
    options.mips = DIO_ALL;
    j->source_size = size;
    // 32-bit floats may hold a sun that fits in 16 only when dimmed.
    j->gain = panorama->format == DIO_FORMAT_RGBA32_FLOAT && options.format == DIO_FORMAT_RGBA16_FLOAT ? 64 : 1;
    return dio_texture_create(j->filter->gpu, size, size, &options, &j->source);
}

// With no filter, which 32-bit floats may lack.
static dio_status read_texels_of(const job *j, dio_draw step, dio_texture cube) {
    dio_sampler_options options = dio_sampler_defaults();
    options.mag_filter = options.min_filter = options.mip_filter = DIO_FILTER_NEAREST;
    dio_sampler nearest = {0};
    DIO_TRY(dio_sampler_get(j->filter->gpu, &options, &nearest));
    return dio_draw_set(step, DIO_VALUES(DIO_RESOURCE("givenCube", cube), DIO_RESOURCE("nearest", nearest)));
}

static dio_status project(job *j, dio_texture panorama) {
    dio_texture_info info = dio_texture_info_defaults();
    DIO_TRY(dio_texture_get_info(panorama, &info));
    bool is_cube = info.kind == DIO_TEXTURE_CUBE;
    if (info.kind != DIO_TEXTURE_2D && !is_cube) return dio_fail(DIO_ARGUMENT, "panorama", "is neither 2D nor a cube");
    dio_draw step = is_cube ? j->filter->resample : j->filter->project;
    DIO_TRY(is_cube ? read_texels_of(j, step, panorama)
                    : dio_draw_set(step, DIO_VALUES(DIO_RESOURCE("panorama", panorama))));
    DIO_TRY(create_source(j, &info));
    bool decodes_itself = info.format == DIO_FORMAT_RGBA8_SRGB || info.format == DIO_FORMAT_BGRA8_SRGB;
    DIO_TRY(dio_draw_set(step, DIO_VALUES(DIO_UINTS("job.count", projection_taps(&info, j->source_size)),
                                          DIO_UINTS("job.encoding", j->options->srgb && !decodes_itself),
                                          DIO_FLOATS("job.gain", 1 / j->gain))));
    return draw_faces(j, step, j->source, 0, j->source_size);
}

static dio_status read_from(const job *j, dio_draw step, dio_texture cube, float gain) {
    dio_sampler linear = {0};
    DIO_TRY(dio_sampler_get(j->filter->gpu, NULL, &linear));
    return dio_draw_set(
        step, DIO_VALUES(DIO_RESOURCE("cube", cube), DIO_RESOURCE("linear", linear), DIO_FLOATS("job.gain", gain)));
}

static dio_status reduce(const job *j, uint32_t mip) {
    dio_texture_view_options options = dio_texture_view_defaults();
    options.first_mip = mip - 1;
    options.mips = 1;
    dio_texture larger = {0};
    DIO_TRY(dio_texture_view(j->source, &options, &larger));
    dio_status status = read_from(j, j->filter->reduce, larger, 1);
    if (!status) status = draw_faces(j, j->filter->reduce, j->source, mip, j->source_size >> mip);
    dio_texture_destroy(larger);
    return status;
}

// ---- The filtered cubes ----

static dio_status fill_mip(const dio_cube_mip *mip, void *context) {
    const job *j = context;
    dio_tap *taps = j->filter->taps;
    bool is_mirror = mip->lobe.roughness == 0 && !mip->lobe.is_sheen;
    // Each halving of the size pays for twice the taps. A first mip that is not a mirror is a small one.
    uint32_t wanted = j->options->sample_count << (mip->mip > 0 && !mip->lobe.is_sheen ? mip->mip - 1 : 3);
    uint32_t count = is_mirror ? 1 : DIO_MIN(wanted, DIO_MAX_TAPS);
    if (is_mirror) {
        taps[0] = (dio_tap){.weight = 1, .level = log2f((float)j->source_size / (float)mip->size)};
    } else {
        dio_place_taps(mip->lobe, j->source_size, count, taps);
    }
    DIO_TRY(dio_draw_set(j->filter->gather,
                         DIO_VALUES(dio_bytes("kernel", taps, sizeof j->filter->taps), DIO_UINTS("job.count", count))));
    return draw_faces(j, j->filter->gather, mip->cube, mip->mip, mip->size);
}

static dio_status encode(job *j, dio_texture panorama, dio_environment *out) {
    DIO_TRY(project(j, panorama));
    for (uint32_t mip = 1; j->source_size >> mip; mip++) DIO_TRY(reduce(j, mip));
    DIO_TRY(read_from(j, j->filter->gather, j->source, j->gain));
    return dio_make_cubes(j->filter->gpu, j->options, dio_cube_format(j->filter->gpu, j->options), fill_mip, j, out);
}

dio_status dio_filter_texture(dio_gpu_filter *filter, dio_texture panorama, const dio_environment_options *options,
                              dio_environment *out) {
    if (!filter->gather.id) DIO_TRY(create_steps(filter));
    job j = {.filter = filter, .options = options};
    DIO_TRY(dio_frame_begin(filter->gpu, &j.frame));
    dio_frame_fail(j.frame, encode(&j, panorama, out));
    dio_status status = dio_frame_submit(j.frame);
    dio_texture_destroy(j.source);
    return status;
}
