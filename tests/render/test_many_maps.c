// A map looks the same among many as it does alone, and many maps cost lavapipe no more views than a few do.
#include "stage.h"

#include "gpu/texture.h"

enum { SIDE = 128, COLUMNS = 8, MAPS = COLUMNS * COLUMNS };

// Each takes another way into its layer.
typedef enum source_kind { BYTES, LARGE_BYTES, FLOATS, TEXTURE, BLENDED_TEXTURE, KIND_COUNT } source_kind;

static uint8_t red_of(size_t map) {
    return (uint8_t)(map * 4);
}

// Green is a chequer of single texels, so its mean shows only in the mips.
static void give_map(dio_material *material, source_kind kind, size_t index) {
    static uint8_t bytes[8 * SIDE * SIDE][4];
    static dio_rgba floats[SIDE * SIDE];
    uint32_t width = kind == LARGE_BYTES ? 4 * SIDE : SIDE, height = kind == LARGE_BYTES ? 2 * SIDE : SIDE;
    for (size_t i = 0; i < (size_t)width * height; i++) {
        bool is_green = (i + i / width) % 2;
        bytes[i][0] = red_of(index), bytes[i][1] = is_green ? 255 : 0, bytes[i][3] = 255;
        if (kind == FLOATS) floats[i] = (dio_rgba){(float)red_of(index) / 255, is_green, 0, 1};
    }
    dio_pixels pixels = {width, height, DIO_PIXEL_UINT8, bytes};
    if (kind == FLOATS) pixels = (dio_pixels){width, height, DIO_PIXEL_FLOAT32, floats};
    dio_map *map = &material->maps[DIO_MAP_BASE_COLOR];
    if (kind == BLENDED_TEXTURE) material->alpha_mode = DIO_ALPHA_BLEND;
    if (kind < TEXTURE) {
        assert_ok(dio_image_create(&pixels, &map->image));
        return;
    }
    assert_ok(dio_texture_create(stage.gpu, width, height, NULL, &map->texture));
    assert_ok(dio_texture_write(map->texture, NULL, bytes, (size_t)width * height * 4, 0));
}

static float centre_of_cell(size_t cell) {
    return (2 * (float)cell + 1) / (float)COLUMNS - 1;
}

static void add_maps(source_kind kind) {
    for (size_t i = 0; i < MAPS; i++) {
        dio_mat4 world = placed(centre_of_cell(i % COLUMNS), centre_of_cell(i / COLUMNS), 0, 1 / (float)COLUMNS);
        give_map(add_unlit(world, WHITE), kind, i);
    }
}

static void remove_maps(void) {
    for (size_t i = 0; i < MAPS; i++) {
        dio_image_destroy(stage.materials[i].maps[DIO_MAP_BASE_COLOR].image);
        dio_texture_destroy(stage.materials[i].maps[DIO_MAP_BASE_COLOR].texture);
    }
    stage.scene.surface_count = 0;
    render();
}

// Ours, and the one that wgpu makes to clear each layer and mip that can be rendered to.
static size_t count_views(void) {
    size_t count = 0;
    for (const gpu_child *child = dio_device_get(stage.gpu)->newest_child; child; child = child->older) {
        if (child->kind != &dio_texture_child) continue;
        const gpu_texture *texture = (const gpu_texture *)child;
        count += texture->views.count;
        if (texture->desc.usage & GPU_RENDERED) count += (size_t)texture->desc.layers * texture->desc.mips;
    }
    return count;
}

static void each_of_many_maps_has_its_own_texels_and_mips(void **state) {
    for (source_kind kind = BYTES; kind < KIND_COUNT; kind++) {
        add_maps(kind);
        render();
        for (size_t i = 0; i < MAPS; i++) {
            float red = (float)red_of(i) / 255;
            if (kind < FLOATS) red = dio_srgb(red, 0, 0).r;
            assert_color(at(centre_of_cell(i % COLUMNS), centre_of_cell(i / COLUMNS)), 0.007, red, 0.5, 0, 1);
        }
        remove_maps();
    }
}

static void lavapipe_gets_fewer_views_than_maps(void **state) {
    if (!dio_is_lavapipe(dio_device_get(stage.gpu))) skip();
    for (source_kind kind = BYTES; kind <= FLOATS; kind++) {
        render();
        size_t before = count_views();
        add_maps(kind);
        render();
        assert_true(count_views() < before + MAPS);
        remove_maps();
    }
}

STAGE_MAIN(STAGE_TEST(each_of_many_maps_has_its_own_texels_and_mips), STAGE_TEST(lavapipe_gets_fewer_views_than_maps))
