#include "render/passes/trace/sky.h"

#include "base/error.h"

enum { COLUMNS = 512, ROWS = 256, TABLE_FLOATS = COLUMNS * ROWS + ROWS + 1, MOST_TAPS = 16 };

static dio_status fill_table(const dio_tracing *tracing, const dio_sky_table *sky, uint32_t texels_around) {
    static const struct {
        const char *entry;
        uint32_t groups_x, groups_y;
    } steps[] = {{"measureCells", COLUMNS / 8, ROWS / 8},
                 {"measureRows", ROWS / 64, 1},
                 {"measureMean", 1, 1},
                 {"shareCells", ROWS / 64, 1},
                 {"shareRows", 1, 1}};
    uint32_t taps = DIO_MIN((texels_around + COLUMNS - 1) / COLUMNS, MOST_TAPS);
    for (size_t i = 0; i < DIO_COUNT_OF(steps); i++) {
        DIO_TRY(
            dio_trace_step(tracing, "diorama/trace/sky_table", steps[i].entry,
                           DIO_VALUES(DIO_UINTS("source", sky->kind, taps), DIO_RESOURCE("skyTable", sky->table),
                                      DIO_RESOURCE("panorama", sky->panorama), DIO_RESOURCE("specularCube", sky->cube),
                                      DIO_RESOURCE("skySampler", tracing->context->fallbacks->panorama)),
                           steps[i].groups_x, steps[i].groups_y));
    }
    return DIO_OK;
}

dio_status dio_update_sky_table(const dio_tracing *tracing, bool is_sampled, dio_texture panorama, dio_texture cube,
                                dio_sky_table *sky) {
    const dio_pass_context *context = tracing->context;
    dio_texture source = panorama.id ? panorama : cube;
    sky->kind = panorama.id ? DIO_SKY_PANORAMA : cube.id ? DIO_SKY_CUBE : DIO_SKY_NONE;
    sky->panorama = sky->kind == DIO_SKY_PANORAMA ? source : context->fallbacks->texture;
    sky->cube = sky->kind == DIO_SKY_CUBE ? source : context->fallbacks->cube;
    uint64_t version = dio_texture_version(source);
    if (sky->source[0] != source.id || sky->source[1] != version) sky->filling = (dio_frame_work){0};
    sky->source[0] = source.id;
    sky->source[1] = version;
    DIO_TRY(dio_fit_buffer(&sky->table, context->call.gpu, (source.id ? TABLE_FLOATS : 4) * sizeof(float)));
    if (!source.id || !is_sampled || dio_work_holds(&sky->filling, &context->call)) return DIO_OK;
    dio_texture_info info = dio_texture_info_defaults();
    DIO_TRY(dio_texture_get_info(source, &info));
    DIO_TRY(
        fill_table(tracing, sky, sky->kind == DIO_SKY_CUBE ? 4 * info.width : DIO_MAX(info.width, 2 * info.height)));
    sky->filling = dio_work_encoded(&context->call);
    sky->filled = context->call.serial;
    return DIO_OK;
}
