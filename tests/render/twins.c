#include "twins.h"

enum { PIXELS = TWIN_WIDTH * TWIN_HEIGHT };

twin make_twin(void) {
    twin made = {.target = make_target(TWIN_WIDTH, TWIN_HEIGHT, DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE)};
    dio_texture_options options = dio_texture_defaults();
    options.format = DIO_FORMAT_RGBA32_UINT;
    assert_ok(dio_texture_create(stage.gpu, TWIN_WIDTH, TWIN_HEIGHT, &options, &made.ids));
    return made;
}

void assert_twins_agree(twin a, twin b) {
    static dio_pick ids[2][PIXELS];
    static dio_rgba colors[2][PIXELS];
    const twin twins[] = {a, b};
    for (size_t i = 0; i < 2; i++) {
        assert_ok(dio_texture_read(twins[i].ids, NULL, ids[i], sizeof ids[i]));
        assert_ok(dio_texture_read_colors(dio_target_color(twins[i].target, 0), NULL, colors[i], PIXELS));
    }
    assert_memory_equal(ids[0], ids[1], sizeof ids[0]);
    size_t covered = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        covered += ids[1][i].surface_number != 0;
        assert_color(colors[0][i], 0.002, colors[1][i].r, colors[1][i].g, colors[1][i].b, colors[1][i].a);
    }
    assert_true(covered > PIXELS / 20);
}

void use_twin_lens(dio_depth_range range) {
    stage.camera.depth_range = range;
    assert_ok(dio_perspective_in_range(&(dio_lens){50, 0.2, 100}, (double)TWIN_WIDTH / (double)TWIN_HEIGHT, range,
                                       &stage.camera.projection));
}
