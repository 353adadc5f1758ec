// The structs that the renderer sends as bytes, held to its shaders' own, field by field.
#include "shader.h"

#include "render/draw/fetch.h"
#include "render/passes/indirect/step.h"
#include "render/passes/tone_map.h"
#include "render/passes/trace/uniform.h"

#include <ctype.h>
#include <string.h>

typedef struct field {
    const char *name;
    size_t offset;
} field;

// lod_bias is lodBias.
static bool is_same_name(const char *in_c, const char *in_wgsl) {
    for (; *in_c; in_c++) {
        if (*in_c == '_') continue;
        if (*in_c != tolower((unsigned char)*in_wgsl)) return false;
        in_wgsl++;
    }
    return !*in_wgsl;
}

static void assert_layout(const char *module, const char *uniform, size_t size, const field *fields, size_t count) {
    assert_ok(reflect_input((dio_wgsl_input){.path = module, .imported_bindings = true}));
    const dio_wgsl_type *type = slot_of(uniform).type;
    assert_int_equal(type->size, size);
    assert_int_equal(type->count, count);
    for (size_t i = 0; i < count; i++) {
        const dio_wgsl_member *member = &type->members[i];
        if (is_same_name(fields[i].name, member->name) && fields[i].offset == member->offset) continue;
        fail_msg("%s is at %zu, and %s at %u", fields[i].name, fields[i].offset, member->name, member->offset);
    }
}

#define F(name) {#name, offsetof(in_c, name)}
#define ASSERT_LAYOUT(module, uniform, ...) assert_layout(module, uniform, sizeof(in_c), DIO_LIST(field, __VA_ARGS__))

static void the_view(void **state) {
    typedef dio_view_uniform in_c;
    ASSERT_LAYOUT("diorama/render/view", "view", F(view_projection), F(inverse_view_projection), F(forward),
                  F(is_orthographic), F(is_reversed), F(pixel_size), F(depth_span), F(far_distance), F(lod_bias),
                  F(time), F(record_texel), F(previous_view_projection), F(eye_shift), F(previous_time), F(sky),
                  F(ambient), F(sheen_levels), F(fog), F(background), F(clusters), F(light_texel), F(global_lights),
                  F(probe_texel), F(shadow_softness), F(shadow_distance), F(sun_radius), F(glass_shows_sun),
                  F(fog_distance), F(exposure), F(light_scale), F(tone_map), F(encoding), F(keeps_unlit),
                  F(glass_shows_environment), F(has_surface_motion), F(layer_test), F(capture_levels), F(least_alpha),
                  F(light_place), F(camera_place), F(indirect));
}

static void a_batch(void **state) {
    typedef dio_batch_uniform in_c;
    ASSERT_LAYOUT("diorama/render/batch", "batch", F(offset), F(only_handedness), F(hook_values), F(material_texel),
                  F(surface_number), F(pose_texel), F(pose_stride), F(morph_texel), F(morph_count), F(morph_channels),
                  F(joint_count), F(first_vertex), F(vertex_count), F(receives_shadows), F(first_record),
                  F(record_size), F(vertex_bits));
}

static void the_tone_map(void **state) {
    typedef dio_tone_map_uniform in_c;
    ASSERT_LAYOUT("diorama/render/tone_map", "output", F(flat_backdrop), F(exact_backdrop), F(corner), F(sample_weight),
                  F(is_straight), F(keeps_empty_pixels), F(has_unlit), F(mean_encoding), F(is_graded));
}

static void the_tracer(void **state) {
    typedef dio_trace_uniform in_c;
    ASSERT_LAYOUT("diorama/trace/scene", "trace", F(origins), F(directions), F(clip_z), F(clip_w), F(eye),
                  F(lens_radius), F(forward), F(focus_distance), F(background), F(fog), F(ambient), F(white),
                  F(environment), {"size", offsetof(in_c, width)}, F(seed), F(max_bounces), F(root), F(light_texel),
                  F(light_count), F(emitter_texel), F(emitter_count), F(sky), F(glass_shows_sky), F(keeps_guides),
                  F(indirect_limit), F(first_row), F(first_sample), F(end_sample), F(unlit_scale), F(far_distance),
                  F(sun_radius), F(fogged_backdrop), F(shadow_rounds), F(strip_top), F(strip_end));
}

static void a_step_of_indirect_light(void **state) {
    typedef dio_indirect_step in_c;
    ASSERT_LAYOUT("diorama/indirect/step", "work", F(first_sample), F(end_sample), F(most_samples), F(block_bits),
                  F(samples_sky), F(round), F(path_count), F(path_vertices), F(cache_keeps), F(longest_history),
                  F(history_scale), F(spacing));
}

TEST_MAIN(SHADER_TEST(a_step_of_indirect_light), SHADER_TEST(the_view), SHADER_TEST(a_batch), SHADER_TEST(the_tone_map),
          SHADER_TEST(the_tracer))
