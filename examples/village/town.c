// A street of houses along X, a tavern that can be entered, a canal with a bridge, and two fires.
#include "village.h"

typedef enum kind { GRASS, STONE, PLASTER, OCHRE, TIMBER, PANE, TILES, GABLE, LEAVES, WATER, FLAME, KINDS } kind;
enum { MOST_PIECES = 512, FLAMES = 96, PUFF = 32 };

static const dio_vec3 fires[] = {{3, 0.2f, -1}, {-8, 0.2f, -10.3f}};
static dio_mat4 places[KINDS][MOST_PIECES];
static dio_material materials[KINDS];
static dio_surface *surfaces;
static dio_mesh box, prism, crown, sheet;
static dio_hook water;
static dio_image puff;
static dio_particles flames;

static void block(kind of, float x0, float x1, float y0, float y1, float z0, float z1) {
    places[of][surfaces[of].transform_count++] = (dio_mat4){
        {x1 - x0, 0, 0, 0, 0, y1 - y0, 0, 0, 0, 0, fabsf(z1 - z0), 0, (x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2, 1}};
}

// The prism is laid on its side, so that its ridge runs along Z.
static void roof(kind of, float x, float y, float z, float width, float depth) {
    places[of][surfaces[of].transform_count++] =
        (dio_mat4){{0, width * 0.6f, 0, 0, 0, 0, depth, 0, width * 1.155f, 0, 0, 0, x, y + width * 0.15f, z, 1}};
}

// Its front is at z = 4 * side. A tavern has a doorway, and a room behind it.
static void house(float x, float side, float height, kind walls, bool is_tavern) {
    float half = is_tavern ? 4 : 2.7f, front = 4 * side, back = 11 * side, proud = front - 0.06f * side;
    float inner = is_tavern ? front + 0.3f * side : back;
    block(walls, x - half, x - 0.8f, 0, height, front, inner);
    block(walls, x + 0.8f, x + half, 0, height, front, inner);
    block(walls, x - 0.8f, x + 0.8f, is_tavern ? 2.5f : 0, height, front, inner);
    if (!is_tavern) block(TIMBER, x - 0.55f, x + 0.55f, 0, 2.2f, proud, front);
    for (int i = -1; i <= 1; i += 2) {
        float edge = x + half * (float)i, pane = x + half * 0.62f * (float)i;
        block(TIMBER, edge - 0.14f, edge + 0.14f, 0, height, proud, front + 0.2f * side);
        if (is_tavern) block(walls, edge - 0.1f, edge + 0.1f, 0, height, inner, back);
        for (int floor = 0; floor < (int)(height / 2.6f); floor++) {
            float y = 1.1f + 2.6f * (float)floor;
            block(TIMBER, pane - 0.5f, pane + 0.5f, y - 0.1f, y + 1.1f, proud, front);
            block(PANE, pane - 0.4f, pane - 0.03f, y, y + 1, proud - 0.01f * side, front);
            block(PANE, pane + 0.03f, pane + 0.4f, y, y + 1, proud - 0.01f * side, front);
        }
    }
    block(TIMBER, x - half - 0.05f, x + half + 0.05f, 2.6f, 2.8f, proud, is_tavern ? inner : back);
    roof(TILES, x, height, 7.5f * side, 2 * half + 0.9f, 7.6f);
    roof(GABLE, x, height + 0.01f, 7.5f * side, 2 * half, 7.7f);
}

static void furnish_tavern(void) {
    block(PLASTER, -12, -4, 0, 3.4f, -11.2f, -11);
    block(TIMBER, -12, -4, 0, 0.06f, -11, -4.3f);
    block(STONE, -9.2f, -6.8f, 1.4f, 3.4f, -11, -10);
    for (int i = 0; i < 2; i++) {
        float x = -11.2f + 5 * (float)i, jamb = -9.2f + 2.1f * (float)i;
        block(STONE, jamb, jamb + 0.3f, 0, 1.4f, -11, -10);
        block(TIMBER, x, x + 1.4f, 0.75f, 0.83f, -8.8f, -5.8f);
        block(TIMBER, x + 0.5f, x + 0.9f, 0, 0.75f, -8.4f, -6.2f);
    }
}

static void lay_out(void) {
    block(GRASS, -200, 12, -2, -0.02f, -200, 200);
    block(GRASS, 17, 200, -2, -0.02f, -200, 200);
    block(STONE, -30, 12.01f, -2, 0, -4, 4);
    block(STONE, 16.99f, 34, -2, 0, -4, 4);
    block(OCHRE, 12, 17, -2, -1.3f, -200, 200);
    block(WATER, 12, 17, -0.9f, 0.1f, -200, 200);
    for (int i = 0; i < 14; i++) {
        float x = 11 + 0.5f * (float)i, y = 0.6f * sinf(((float)i + 0.5f) * 0.2244f);
        block(TIMBER, x, x + 0.5f, y - 0.2f, y, -1.6f, 1.6f);
        block(TIMBER, x + 0.2f, x + 0.3f, y, y + 1, i % 2 ? 1.5f : -1.6f, i % 2 ? 1.6f : -1.5f);
    }
    static const float lots[] = {-27, -21, -15, -8, -1, 7, 22, 28};
    for (int i = 0; i < 16; i++) {
        bool is_tavern = i == 6;
        float height = is_tavern ? 3.4f : 3 + 3 * example_scatter(i);
        house(lots[i / 2], i % 2 ? 1 : -1, height, i % 3 == 1 ? OCHRE : PLASTER, is_tavern);
    }
    furnish_tavern();
    for (int i = 0; i < 80; i++) {
        float x = 110 * example_scatter(i) - 55, z = (15 + 30 * example_scatter(i + 99)) * (i % 2 ? 1.0F : -1.0F),
              r = 2 + example_scatter(i + 7);
        if (x > 11 && x < 18) continue;
        block(TIMBER, x - 0.2f, x + 0.2f, 0, 3, z - 0.2f, z + 0.2f);
        block(LEAVES, x - r, x + r, 2, 2 + 2.6f * r, z - r, z + r);
    }
    block(TIMBER, 2.3f, 3.7f, 0, 0.15f, -1.15f, -0.85f);
    block(TIMBER, 2.85f, 3.15f, 0, 0.25f, -1.7f, -0.3f);
}

static dio_status make_parts(void) {
    dio_cylinder_options three_sides = dio_cylinder_defaults();
    three_sides.radial_segments = 3, three_sides.shading = DIO_MESH_FLAT;
    TRY(dio_mesh_cylinder(&three_sides, &prism));
    TRY(dio_mesh_box(NULL, &box));
    TRY(dio_mesh_dodecahedron(NULL, &crown));
    TRY(dio_mesh_plane(NULL, &sheet));
    static dio_rgba texels[PUFF * PUFF];
    for (int i = 0; i < PUFF * PUFF; i++) {
        int column = i % PUFF, row = i / PUFF;
        float falloff = fmaxf(1 - hypotf((float)column - 15.5f, (float)row - 15.5f) / 15, 0);
        texels[i] = (dio_rgba){1, 1, 1, falloff * falloff};
    }
    TRY(dio_image_create(&(dio_pixels){PUFF, PUFF, DIO_PIXEL_FLOAT32, texels}, &puff));
    return dio_hook_create(example_source("water.wgsl"), NULL, "water", &water);
}

dio_status build_town(contents *out) {
    static const uint32_t colors[KINDS] = {0x5d7f3c, 0x8d8679, 0xe6dcc6, 0xcf9f5f, 0x5a3b24, 0xffb85c,
                                           0x9c4630, 0xd9cdb4, 0x47702f, 0x0b2429, 0xff6a14};
    TRY(make_parts());
    surfaces = out->surfaces, out->surface_count = KINDS;
    for (int i = 0; i < KINDS; i++) {
        materials[i] = example_material(colors[i], i == WATER ? 0.05f : 0.85f, i == PANE ? 0.5f : 0);
        surfaces[i] = dio_surface_defaults();
        surfaces[i].mesh = i == TILES || i == GABLE ? prism : i == LEAVES ? crown : i == WATER ? sheet : box;
        surfaces[i].material = &materials[i], surfaces[i].transforms = places[i];
    }
    lay_out();
    surfaces[WATER].hook = water, surfaces[WATER].cast_shadows = false;
    flames = dio_particles_defaults(), flames.soft_distance = 0.2f;
    surfaces[FLAME].mesh = (dio_mesh){0};
    surfaces[FLAME].particles = &flames, surfaces[FLAME].transform_count = FLAMES;
    materials[FLAME].unlit = true, materials[FLAME].base_color = (dio_rgba){6, 0.86f, 0.04f, 1}; // enough to bloom
    materials[FLAME].blending = DIO_BLENDING_ADD, materials[FLAME].maps[DIO_MAP_BASE_COLOR].image = puff;
    for (int i = 0; i < LAMPS; i++) {
        dio_light *lamp = &out->lights[i];
        *lamp = dio_light_defaults();
        lamp->type = DIO_LIGHT_POINT, lamp->color = dio_srgb_hex(0xffb066), lamp->intensity = 4, lamp->range = 9;
        lamp->position = i < 2 ? (dio_vec3){fires[i].x, 0.8f, fires[i].z + 0.1f} : (dio_vec3){-8, 2.7f, -7};
    }
    return DIO_OK;
}

// Each flame rises, narrows and goes out, and then starts again.
void burn_fires(contents *town, double time) {
    for (int i = 0; i < FLAMES; i++) {
        float age = (float)fmod(time * 1.2 + example_scatter(i), 1), size = 0.9f * sinf(3.14f * sqrtf(age)) + 0.01f;
        dio_vec3 at = fires[i % 2];
        at.x += (example_scatter(i + 200) - 0.5f) * 0.7f * (1 - age),
            at.z += (example_scatter(i + 400) - 0.5f) * 0.7f * (1 - age);
        places[FLAME][i] = (dio_mat4){{size, 0, 0, 0, 0, size, 0, 0, 0, 0, size, 0, at.x, at.y + age, at.z, 1}};
    }
    for (int i = 0; i < 2; i++) town->lights[i].intensity = (float)(4 + 0.5 * sin(time * 11 + i) * sin(time * 7));
}

void free_town(void) {
    dio_mesh_destroy(box), dio_mesh_destroy(prism), dio_mesh_destroy(crown), dio_mesh_destroy(sheet);
    dio_hook_destroy(water);
    dio_image_destroy(puff);
}
