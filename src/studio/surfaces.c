#include "studio/surfaces.h"

#include "base/error.h"
#include "base/precise.h"
#include "studio/shot.h"
#include "studio/splats.h"
#include "studio/winding.h"

// glTF's default material is a rough white metal, which the built-in light makes as white as the page behind it.
static void make_clay(dio_material *material) {
    *material = dio_material_defaults();
    material->id = UINT64_MAX;
    material->base_color = (dio_rgba){0.4F, 0.4F, 0.4F, 1};
    material->metallic = 0;
    material->roughness = 0.5F;
}

static dio_status is_colorless(dio_stage stage, size_t index, const dio_surface *surface, bool *out) {
    dio_stage_source source = dio_stage_source_defaults();
    dio_mesh_data mesh = dio_mesh_data_defaults();
    if (!dio_instances_count(surface->instances)) return DIO_OK;
    DIO_TRY(dio_stage_get_source(stage, index, 0, &source));
    if (source.material != DIO_NO_INDEX) return DIO_OK;
    DIO_TRY(dio_mesh_get_data(surface->mesh, &mesh));
    *out = !mesh.colors;
    return DIO_OK;
}

static dio_status replace_material(const dio_surfaces *self, dio_stage stage, size_t index, dio_surface *surface) {
    dio_stage_source source = dio_stage_source_defaults();
    if (!self->replacements.count || !dio_instances_count(surface->instances)) return DIO_OK;
    DIO_TRY(dio_stage_get_source(stage, index, 0, &source));
    dio_material *other = source.material < self->replacements.count ? self->replacements.items[source.material] : NULL;
    if (!other) return DIO_OK;
    other->id = surface->material->id;
    surface->material = other;
    return DIO_OK;
}

// A material that is made double-sided here is another one to the renderer, since some surfaces may keep it as it was.
static dio_status change_material(dio_surfaces *self, bool takes_clay, bool double_sided, dio_surface *surface) {
    double_sided |= surface->material && surface->material->double_sided;
    uint64_t key = (takes_clay ? 2 : (uintptr_t)surface->material) + double_sided;
    dio_material *copy = dio_table_get(&self->copies, key);
    if (!copy) {
        copy = dio_arena_allocate(&self->materials, 1, sizeof *copy);
        if (!copy) return DIO_OUT_OF_MEMORY;
        *copy = surface->material ? *surface->material : dio_material_defaults();
        if (takes_clay) make_clay(copy);
        if (copy->id && double_sided && !copy->double_sided) copy->id ^= UINT64_C(1) << 62;
        copy->double_sided = double_sided;
        DIO_TRY(dio_table_put(&self->copies, key, copy));
    }
    surface->material = copy;
    return DIO_OK;
}

// ---- Meshes ----

typedef enum mesh_change { TURNED, SPLATTED, UNCOLORED } mesh_change;

typedef struct changed_mesh {
    dio_mesh mesh;
    double point_width; // that it was made for
} changed_mesh;

static dio_status remove_colors(dio_mesh mesh, dio_mesh *out) {
    dio_mesh_data data = dio_mesh_data_defaults();
    DIO_TRY(dio_mesh_get_data(mesh, &data));
    data.colors = NULL;
    return dio_mesh_create(&data, out);
}

// The first instance's scale stands for all.
static dio_status splat(const dio_surfaces *self, const dio_surface *surface, dio_mesh *out) {
    dio_instances_view places = {.struct_size = sizeof places};
    DIO_TRY(dio_instances_get_view(surface->instances, &places));
    dio_affine world = places.count ? dio_affine_of_matrix(places.records) : dio_affine_identity;
    double scale = dio_affine_largest_scale(&world);
    return dio_make_splats(surface->mesh, scale > 0 ? self->point_width / scale : 0, out);
}

static dio_status change_mesh(dio_surfaces *self, mesh_change change, dio_surface *surface) {
    uint64_t key = dio_hash(change, &surface->mesh, sizeof surface->mesh);
    changed_mesh *changed = dio_table_get_or_add(&self->changed_meshes, key, sizeof *changed);
    if (!changed) return DIO_OUT_OF_MEMORY;
    if (!changed->mesh.id || (change == SPLATTED && changed->point_width != self->point_width)) {
        dio_mesh_destroy(changed->mesh);
        *changed = (changed_mesh){.point_width = self->point_width};
        DIO_TRY(change == SPLATTED
                    ? splat(self, surface, &changed->mesh)
                    : (change == TURNED ? dio_reverse_winding : remove_colors)(surface->mesh, &changed->mesh));
    }
    surface->mesh = changed->mesh;
    return DIO_OK;
}

// ---- Surfaces ----

// Points that a skin or a morph target moves stay points.
static dio_status dress(dio_surfaces *self, const dio_shot *shot, bool takes_clay, dio_surface *surface) {
    dio_mesh_data mesh = dio_mesh_data_defaults();
    DIO_TRY(dio_mesh_get_data(surface->mesh, &mesh));
    bool splats =
        mesh.topology == DIO_POINT_LIST && !mesh.influences && !mesh.morph_target_count && !isnan(self->point_width);
    if (takes_clay || splats || shot->double_sided)
        DIO_TRY(change_material(self, takes_clay, splats || shot->double_sided, surface));
    if (shot->clay) surface->color_attribute = NULL;
    if (shot->clay && mesh.colors) DIO_TRY(change_mesh(self, UNCOLORED, surface));
    return splats || self->is_inside_out ? change_mesh(self, splats ? SPLATTED : TURNED, surface) : DIO_OK;
}

static void forget_materials(dio_surfaces *self) {
    dio_arena_free(&self->materials);
    dio_free(self->copies.slots);
    self->copies = (dio_table){0};
}

dio_status dio_surfaces_gather(dio_surfaces *self, dio_stage stage, const dio_stage_content *content,
                               const dio_shot *shot) {
    if (!self->is_winding_known) DIO_TRY(dio_is_inside_out(content, &self->is_inside_out));
    self->is_winding_known = true;
    self->has_transparency = false;
    self->list.count = 0;
    self->version++;
    forget_materials(self);
    DIO_TRY(dio_array_reserve(&self->list, content->surface_count + 1));
    for (size_t i = 0; i < content->surface_count; i++) {
        dio_surface surface = dio_stage_surface_at(content, i);
        DIO_TRY(replace_material(self, stage, i, &surface));
        bool takes_clay = shot->clay;
        if (self->own_material) surface.material = self->own_material;
        if (!takes_clay && !self->own_material && dio_has_built_in_light(shot))
            DIO_TRY(is_colorless(stage, i, &surface, &takes_clay));
        DIO_TRY(dress(self, shot, takes_clay, &surface));
        self->has_transparency |= dio_material_alpha_mode(surface.material) == DIO_ALPHA_BLEND ||
                                  (surface.material && surface.material->transmission > 0);
        self->list.items[self->list.count++] = surface;
    }
    return DIO_OK;
}

void dio_surfaces_release(dio_surfaces *self) {
    for (size_t i = 0; i < self->changed_meshes.capacity; i++) {
        changed_mesh *changed = self->changed_meshes.slots[i].value;
        if (changed) dio_mesh_destroy(changed->mesh);
        dio_free(changed);
    }
    dio_free(self->changed_meshes.slots);
    for (size_t i = 0; i < self->replacements.count; i++) dio_free(self->replacements.items[i]);
    dio_free(self->replacements.items);
    forget_materials(self);
    dio_free(self->list.items);
}
