#include "studio/surfaces.h"

#include "base/error.h"
#include "studio/shot.h"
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

static dio_status change_material(dio_surfaces *self, bool takes_clay, bool double_sided, dio_surface *surface) {
    uint64_t key = takes_clay ? 1 : (uintptr_t)surface->material;
    dio_material *copy = dio_table_get(&self->copies, key);
    if (!copy) {
        copy = dio_arena_allocate(&self->materials, 1, sizeof *copy);
        if (!copy) return DIO_OUT_OF_MEMORY;
        *copy = surface->material ? *surface->material : dio_material_defaults();
        if (takes_clay) make_clay(copy);
        copy->double_sided |= double_sided;
        DIO_TRY(dio_table_put(&self->copies, key, copy));
    }
    surface->material = copy;
    return DIO_OK;
}

static dio_status turn_mesh(dio_surfaces *self, dio_surface *surface) {
    dio_mesh *turned = dio_table_get_or_add(&self->turned_meshes, surface->mesh.id, sizeof *turned);
    if (!turned) return DIO_OUT_OF_MEMORY;
    if (!turned->id) DIO_TRY(dio_reverse_winding(surface->mesh, turned));
    surface->mesh = *turned;
    return DIO_OK;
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
    forget_materials(self);
    DIO_TRY(dio_array_reserve(&self->list, content->surface_count + 1));
    for (size_t i = 0; i < content->surface_count; i++) {
        dio_surface surface = dio_stage_surface_at(content, i);
        bool takes_clay = false;
        if (dio_has_built_in_light(shot)) DIO_TRY(is_colorless(stage, i, &surface, &takes_clay));
        if (takes_clay || shot->double_sided) DIO_TRY(change_material(self, takes_clay, shot->double_sided, &surface));
        if (self->is_inside_out) DIO_TRY(turn_mesh(self, &surface));
        self->has_transparency |= dio_material_alpha_mode(surface.material) == DIO_ALPHA_BLEND ||
                                  (surface.material && surface.material->transmission > 0);
        self->list.items[self->list.count++] = surface;
    }
    return DIO_OK;
}

void dio_surfaces_release(dio_surfaces *self) {
    for (size_t i = 0; i < self->turned_meshes.capacity; i++) {
        dio_mesh *turned = self->turned_meshes.slots[i].value;
        if (turned) dio_mesh_destroy(*turned);
        dio_free(turned);
    }
    dio_free(self->turned_meshes.slots);
    forget_materials(self);
    dio_free(self->list.items);
}
