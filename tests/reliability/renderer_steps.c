// A scene with most of the renderer's features, drawn before and after changes; the same from two moving views, with
// the rest of the features; and a glTF model, posed and drawn.
#include "reliability/showcase.h"

enum { CRATES, LIMB, GLASS, VEIL, GROUND, LATECOMER };

static const char hook_source[] =
    "import { SurfacePoint } from \"diorama/render/hook\";"
    "import { Material } from \"diorama/pbr/material\";"
    "import { Instance } from \"instance\";"
    "export fn shade(given: Material, point: SurfacePoint, crate_: Instance) -> Material {"
    "    var material = given; material.roughness = crate_.shade; return material; }";

static dio_mesh_data limb_data(uint32_t vertex_count) {
    static const dio_vec3 positions[6] = {{0, 0, 1}, {2, 0, 1}, {0, 2, 1}, {0, 0, 1}, {-2, 0, 1}, {0, -2, 1}};
    static const dio_vec2 uvs[6] = {{0, 0}, {1, 0}, {0, 1}, {0, 0}, {1, 0}, {0, 1}};
    static const uint16_t joints[6][4] = {{0}, {1}, {1}};
    static const float weights[6][4] = {{1}, {1}, {1}, {1}, {1}, {1}};
    static const dio_morph_target swelling = {.positions = positions};
    dio_mesh_data data = dio_mesh_data_defaults();
    data.vertex_count = vertex_count, data.positions = positions, data.uv0 = uvs;
    data.influences = 4, data.joints = *joints, data.weights = *weights;
    data.morph_targets = &swelling, data.morph_target_count = 1;
    return data;
}

static const uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 0, 255};

static dio_status make_assets(showcase *show) {
    dio_mesh_data limb = limb_data(3);
    dio_texture_options ids = dio_texture_defaults();
    ids.format = DIO_FORMAT_RGBA32_UINT;
    ONCE(show->limb, dio_mesh_create(&limb, &show->limb));
    ONCE(show->checks, dio_image_create(&(dio_pixels){2, 2, DIO_PIXEL_UINT8, texels}, &show->checks));
    ONCE(show->stripes, dio_image_create(&(dio_pixels){4, 1, DIO_PIXEL_UINT8, texels}, &show->stripes));
    ONCE(show->hook, dio_hook_create(hook_source, NULL, "shade", &show->hook));
    ONCE(show->painted, dio_texture_from_images(show->gpu, &show->checks, 1, NULL, &show->painted));
    ONCE(show->ids, dio_texture_create(show->gpu, SHOWCASE_SIZE, SHOWCASE_SIZE, &ids, &show->ids));
    return dio_mesh_simplify(show->ball, NULL);
}

static dio_status make_environment(showcase *show) {
    dio_environment_options options = dio_environment_options_defaults();
    options.size = options.irradiance_size = options.sheen_size = options.brdf_size = 4;
    show->environment = dio_environment_defaults();
    ONCE(show->generator, dio_environment_generator_create(show->gpu, &show->generator));
    return dio_environment_from_texture(show->generator, show->painted, &options, &show->environment);
}

static dio_status set_camera(showcase *show) {
    show->camera = dio_camera_defaults();
    show->camera.view = moved_by(0, 0, -8);
    show->trace = dio_trace_defaults();
    show->trace.restart = show->trace.denoise = true;
    show->scene = dio_scene_defaults();
    show->scene.camera = &show->camera, show->scene.trace = &show->trace, show->scene.method = show->method;
    ONCE(show->renderer, dio_renderer_create(show->gpu, NULL, &show->renderer));
    return dio_perspective(&(dio_lens){45, 0.1, 100}, 1, &show->camera.projection);
}

static dio_status set_surfaces(showcase *show) {
    dio_surface *surfaces = show->surfaces;
    dio_material *materials = show->materials;
    for (int i = 0; i < SHOWCASE_SURFACES; i++) {
        show->places[i] = moved_by((float)i - 3, 0.5f, 2);
        materials[i] = dio_material_defaults(), materials[i].metallic = 0;
        surfaces[i] = dio_surface_defaults(), surfaces[i].id = (uint64_t)i + 1;
        surfaces[i].mesh = show->ball, surfaces[i].material = &materials[i];
        surfaces[i].transforms = &show->places[i], surfaces[i].transform_count = i != CRATES;
        surfaces[i].transforms_version = 1;
    }
    surfaces[CRATES].instances = show->crates, surfaces[CRATES].hook = show->hook;
    surfaces[CRATES].cull_instances = true, surfaces[CRATES].lod_error = 1;
    surfaces[LIMB].mesh = show->limb, surfaces[LIMB].joints = &show->places[3], surfaces[LIMB].joint_count = 2;
    surfaces[LIMB].morph_weights = &materials[LIMB].alpha_cutoff, surfaces[LIMB].morph_weight_count = 1;
    surfaces[GROUND].shadows_only = true;
    materials[LIMB].maps[DIO_MAP_BASE_COLOR].image = show->checks;
    materials[LIMB].maps[DIO_MAP_EMISSIVE].texture = show->painted, materials[LIMB].emissive.g = 0.5f;
    materials[GLASS].transmission = 1;
    materials[VEIL].base_color.a = 0.5f;
    show->scene.surfaces = surfaces, show->scene.surface_count = LATECOMER;
    return DIO_OK;
}

static dio_status set_effects(showcase *show) {
    static const dio_line line = {{-2, -2, 3}, {2, -1, 3}, {1, 1, 1, 1}};
    dio_scene *scene = &show->scene;
    for (dio_light_type type = DIO_LIGHT_DIRECTIONAL; type <= DIO_LIGHT_SPOT; type++) {
        show->lights[type] = dio_light_defaults();
        show->lights[type].type = type, show->lights[type].position.z = 5;
    }
    scene->lights = show->lights, scene->light_count = DIO_COUNT_OF(show->lights);
    scene->lines = &line, scene->line_count = 1;
    scene->environment = &show->environment, scene->outputs[DIO_OUTPUT_ID] = show->ids;
    scene->shadows = scene->ambient_occlusion = scene->occlusion_culling = scene->count_culled = true;
    scene->shadow_size = 64, scene->bloom = 0.1f;
    return DIO_OK;
}

static dio_status change_scene(showcase *show) {
    dio_mesh_data limb = limb_data(6);
    show->materials[LATECOMER].maps[DIO_MAP_BASE_COLOR].image = show->stripes;
    show->materials[VEIL].base_color.r = 0.1f;
    show->places[GLASS] = moved_by(-1, 2, 2), show->surfaces[GLASS].transforms_version = 2;
    show->scene.surface_count = SHOWCASE_SURFACES;
    show->scene.transparency = DIO_TRANSPARENCY_PIXEL, show->scene.transparency_layers = 2;
    DIO_TRY(dio_texture_write(show->painted, &(dio_region){0, 0, 0, 0, 1, 1, 1}, texels + 4, 4, 0));
    return dio_mesh_update(show->limb, &limb);
}

static dio_status render(showcase *show) {
    dio_frame frame;
    DIO_TRY(dio_frame_begin(show->gpu, &frame));
    dio_renderer_render(show->renderer, frame, show->target, &show->scene, NULL);
    return dio_frame_submit(frame);
}

const step renderer_steps[] = {
    make_target_and_crates, make_assets, make_environment, set_camera,   set_surfaces, set_effects, render, add_crates,
    change_scene,           render,      render,           read_picture, NULL};

// Enough small meshes, all different, to be merged into one draw.
static dio_status add_parts(showcase *show) {
    for (size_t i = 0; i < SHOWCASE_PARTS; i++) {
        dio_surface *part = &show->surfaces[SHOWCASE_SURFACES + i];
        ONCE(show->parts[i], dio_mesh_plane(NULL, &show->parts[i]));
        *part = dio_surface_defaults(), part->mesh = show->parts[i];
        part->transforms = &show->places[i % SHOWCASE_SURFACES], part->transform_count = 1;
    }
    show->scene.surface_count = SHOWCASE_SURFACES + SHOWCASE_PARTS;
    return DIO_OK;
}

// They are unlit among lit surfaces, which needs the unlit mask.
static dio_status add_tinted_balls(showcase *show) {
    ONCE(show->tinted,
         dio_instances_create(2, DIO_INSTANCE_ATTRIBUTES({"tint", DIO_INSTANCE_FLOAT32X4, NULL}), &show->tinted));
    if (!dio_instances_count(show->tinted)) {
        DIO_TRY(dio_instances_add(show->tinted, DIO_VALUES(DIO_FLOATS("tint", 1, 0.5f, 0, 1)), &(dio_instance){0}));
    }
    dio_surface *balls = &show->surfaces[LATECOMER];
    balls->instances = show->tinted, balls->transform_count = 0, balls->color_attribute = "tint";
    show->materials[LATECOMER].unlit = true;
    return DIO_OK;
}

static dio_status draw_user_effect(const dio_pass_input *input, void *user) {
    return dio_user_pass_draw(input, ((showcase *)user)->draw, 1);
}

static dio_status add_user_passes(showcase *show) {
    static const char source[] =
        "import { sceneColor, sceneDepth, sceneNormals, sceneVelocity } from \"diorama/render/pass\";"
        "@fragment fn fs_main(@builtin(position) at: vec4f) -> @location(0) vec4f { let p = vec2i(at.xy);"
        "    let rest = textureLoad(sceneDepth, p, 0) + textureLoad(sceneNormals, p, 0) +"
        "        textureLoad(sceneVelocity, p, 0);"
        "    return textureLoad(sceneColor, p, 0) + abs(rest) / 16; }";
    dio_shader_options options = dio_shader_defaults();
    options.imported_bindings = true;
    ONCE(show->pass_shader, dio_shader_create(show->gpu, source, &options, &show->pass_shader));
    ONCE(show->draw, dio_effect_create(show->pass_shader, NULL, &show->draw));
    for (dio_pass_point point = DIO_PASS_AFTER_OPAQUE; point <= DIO_PASS_BEFORE_TONE_MAP; point++) {
        dio_user_pass *pass = &show->passes[point];
        *pass = dio_user_pass_defaults(), pass->point = point, pass->encode = draw_user_effect, pass->user = show;
        pass->needs = DIO_NEEDS_COLOR | DIO_NEEDS_DEPTH | DIO_NEEDS_NORMALS | DIO_NEEDS_VELOCITY;
    }
    show->scene.passes = show->passes, show->scene.pass_count = DIO_COUNT_OF(show->passes);
    return DIO_OK;
}

// One layer is peeled, so the other blended surfaces go to the slices of depth.
static dio_status set_view_effects(showcase *show) {
    dio_texture_options velocity = dio_texture_defaults();
    velocity.format = DIO_FORMAT_RGBA16_FLOAT;
    ONCE(show->velocity, dio_texture_create(show->gpu, SHOWCASE_SIZE, SHOWCASE_SIZE, &velocity, &show->velocity));
    show->materials[GLASS].transmission = 0, show->materials[GLASS].base_color.a = 0.5f;
    show->materials[GLASS].double_sided = show->materials[VEIL].double_sided = true;
    show->scene.transparency = DIO_TRANSPARENCY_PIXEL, show->scene.transparency_layers = 1;
    show->scene.temporal_antialiasing = true, show->scene.vignette = 0.3f;
    show->scene.indirect_light = DIO_INDIRECT_PROBES, show->scene.exposure_adaptation = 0.5f;
    show->environment.up = (dio_vec3){0, 0, 1}, show->scene.environment = &show->environment;
    return DIO_OK;
}

static dio_status move_camera(showcase *show) {
    show->camera.view.m[12] += 0.2f;
    return DIO_OK;
}

// A frame that fails early may cost a view its newest history, so the picture that is compared has none.
static dio_status cut_camera(showcase *show) {
    show->camera.is_cut = true;
    return DIO_OK;
}

// The left and the right half of the target.
static dio_status render_views(showcase *show) {
    dio_camera cameras[2] = {show->camera, show->camera};
    cameras[1].view.m[13] += 1;
    dio_render_view views[2];
    for (uint32_t i = 0; i < 2; i++) {
        views[i] = dio_render_view_defaults(), views[i].camera = &cameras[i], views[i].target = show->target;
        views[i].viewport = (dio_viewport){i * SHOWCASE_SIZE / 2, 0, SHOWCASE_SIZE / 2, SHOWCASE_SIZE};
    }
    views[1].outputs[DIO_OUTPUT_VELOCITY] = show->velocity;
    dio_frame frame;
    DIO_TRY(dio_frame_begin(show->gpu, &frame));
    dio_renderer_render_views(show->renderer, frame, &show->scene, views, 2, 0, NULL);
    return dio_frame_submit(frame);
}

const step view_steps[] = {make_target_and_crates,
                           make_assets,
                           make_environment,
                           set_camera,
                           set_surfaces,
                           add_parts,
                           add_tinted_balls,
                           add_user_passes,
                           set_view_effects,
                           render_views,
                           move_camera,
                           render_views,
                           cut_camera,
                           render_views,
                           read_picture,
                           NULL};

static dio_status ask_for_rays(showcase *show) {
    show->scene.indirect_light = DIO_INDIRECT_RAYS, show->scene.temporal_antialiasing = true;
    show->scene.occlusion_directions = 32;
    return DIO_OK;
}

static dio_status ask_for_frames(showcase *show) {
    show->scene.occlusion_directions = 0;
    return DIO_OK;
}

// A still, and then frames.
const step ray_steps[] = {make_target_and_crates, make_assets, set_camera, set_surfaces, ask_for_rays, render,
                          ask_for_frames,         render,      render,     read_picture, NULL};

static dio_status load_model(showcase *show) {
    ONCE(show->model, dio_model_load(SHOWCASE_MODEL, NULL, &show->model));
    ONCE(show->stage, dio_stage_create(show->model, NULL, &show->stage));
    show->camera.origin.x = 1e7; // where the file has its skin
    return DIO_OK;
}

// Each time with another placement.
static dio_status pose_model(showcase *show) {
    dio_playback playback = dio_playback_defaults();
    playback.animation = 0, playback.time = 0.4;
    dio_stage_content content = dio_stage_content_defaults();
    DIO_TRY(dio_stage_set_placement_count(show->stage, show->scene.surfaces ? 2 : 1));
    DIO_TRY(dio_stage_animate(show->stage, 0, &playback, 1, 0));
    DIO_TRY(dio_stage_update(show->stage, &content));
    show->scene.surfaces = content.surfaces, show->scene.surface_count = content.surface_count;
    show->scene.view = DIO_VIEW_DEBUG_NORMALS;
    return DIO_OK;
}

const step model_steps[] = {make_target_and_crates, set_camera, load_model, pose_model, render, pose_model, render,
                            read_picture,           NULL};
