// Dear ImGui over a scene. The first half of this file is a whole back end: input from a dio_input, and drawing through
// a dio_canvas. It is C++ because Dear ImGui is.
extern "C" {
#include "stage.h"
}

#include <diorama/canvas.h>

#include <imgui.h>

#include <cstring>
#include <utility>

namespace {

// ---- The back end ----

dio_canvas canvas;

dio_status start_gui(dio_gpu gpu) {
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset | ImGuiBackendFlags_RendererHasTextures;
    return dio_canvas_create(gpu, &canvas);
}

void send_keys(const dio_input &input) {
    static const std::pair<int, ImGuiKey> keys[] = {
        {DIO_KEY_SHIFT, ImGuiMod_Shift},
        {DIO_KEY_CONTROL, ImGuiMod_Ctrl},
        {DIO_KEY_ALT, ImGuiMod_Alt},
        {DIO_KEY_TAB, ImGuiKey_Tab},
        {DIO_KEY_ENTER, ImGuiKey_Enter},
        {DIO_KEY_BACKSPACE, ImGuiKey_Backspace},
        {DIO_KEY_DELETE, ImGuiKey_Delete},
        {DIO_KEY_HOME, ImGuiKey_Home},
        {DIO_KEY_END, ImGuiKey_End},
        {DIO_KEY_LEFT, ImGuiKey_LeftArrow},
        {DIO_KEY_RIGHT, ImGuiKey_RightArrow},
        {DIO_KEY_UP, ImGuiKey_UpArrow},
        {DIO_KEY_DOWN, ImGuiKey_DownArrow},
        {'A', ImGuiKey_A},
        {'C', ImGuiKey_C},
        {'V', ImGuiKey_V},
        {'X', ImGuiKey_X},
        {'Z', ImGuiKey_Z},
    };
    // A tap between two polls is both pressed and released, so it is sent as two events.
    ImGuiIO &io = ImGui::GetIO();
    for (auto [ours, theirs] : keys) {
        if (dio_key_pressed(&input, ours)) io.AddKeyEvent(theirs, true);
        io.AddKeyEvent(theirs, dio_key_held(&input, ours));
    }
    for (int button = DIO_BUTTON_LEFT; button <= DIO_BUTTON_MIDDLE; button++) {
        if (dio_key_pressed(&input, button)) io.AddMouseButtonEvent(button, true);
        io.AddMouseButtonEvent(button, dio_key_held(&input, button));
    }
}

void begin_gui(const dio_input &input, double seconds) {
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = {static_cast<float>(input.width) / input.scale, static_cast<float>(input.height) / input.scale};
    io.DisplayFramebufferScale = {input.scale, input.scale};
    io.DeltaTime = seconds > 0 ? static_cast<float>(seconds) : 1 / 60.0F;
    io.AddMousePosEvent(input.pointer.x / input.scale, input.pointer.y / input.scale);
    io.AddMouseWheelEvent(input.wheel.x, input.wheel.y);
    send_keys(input);
    io.AddInputCharactersUTF8(input.text);
    ImGui::NewFrame();
}

// Dear ImGui's id for a texture is its handle, so ImGui::Image(texture.id, ...) shows any of your own.
dio_status update_texture(dio_gpu gpu, ImTextureData &data) {
    dio_texture texture = {data.TexID};
    if (data.Status == ImTextureStatus_WantDestroy) {
        dio_texture_destroy(texture);
        data.SetTexID(ImTextureID_Invalid);
        data.SetStatus(ImTextureStatus_Destroyed);
    }
    if (data.Status == ImTextureStatus_OK || data.Status == ImTextureStatus_Destroyed) return DIO_OK;
    if (!texture.id)
        TRY(dio_texture_create(gpu, static_cast<uint32_t>(data.Width), static_cast<uint32_t>(data.Height), nullptr,
                               &texture));
    data.SetTexID(texture.id);
    data.SetStatus(ImTextureStatus_OK);
    return dio_texture_write(texture, nullptr, data.GetPixels(), static_cast<size_t>(data.GetSizeInBytes()), 0);
}

dio_status end_gui(dio_frame frame, dio_target target) {
    static_assert(sizeof(ImDrawVert) == sizeof(dio_canvas_vertex) && sizeof(ImDrawIdx) == sizeof(uint16_t));
    ImGui::Render();
    const ImDrawData &data = *ImGui::GetDrawData();
    for (ImTextureData *texture : *data.Textures) TRY(update_texture(dio_frame_gpu(frame), *texture));
    TRY(dio_canvas_clear(canvas));
    TRY(dio_canvas_on_screen(canvas, data.FramebufferScale.x));
    for (const ImDrawList *list : data.CmdLists) {
        const auto *vertices = reinterpret_cast<const dio_canvas_vertex *>(list->VtxBuffer.Data);
        for (const ImDrawCmd &command : list->CmdBuffer) {
            ImVec4 box = command.ClipRect;
            dio_rect clip = {box.x, box.y, box.z - box.x, box.w - box.y};
            if (clip.width <= 0 || clip.height <= 0) continue;
            TRY(dio_canvas_clip(canvas, &clip));
            TRY(dio_canvas_triangles(
                canvas, vertices + command.VtxOffset, static_cast<size_t>(list->VtxBuffer.Size) - command.VtxOffset,
                list->IdxBuffer.Data + command.IdxOffset, command.ElemCount, {command.GetTexID()}));
        }
    }
    return dio_canvas_draw(canvas, frame, target, nullptr);
}

// ---- The scene ----

example_stage stage = {{30, 0.1, 100}, {{0, 0, 0}, {0, 0, 0}, 0.5, 0.7, 3.5}, {}, {}};
const dio_mat4 identity = DIO_MAT4_IDENTITY;
dio_material material;
dio_surface surface;

dio_status start(const example_context *context) {
    material = dio_material_defaults();
    material.base_color = {0.9F, 0.45F, 0.15F, 1}, material.roughness = 0.3F;
    surface = dio_surface_defaults();
    surface.material = &material, surface.transforms = &identity, surface.transform_count = 1;
    TRY(dio_mesh_torus(nullptr, &surface.mesh));
    TRY(start_gui(context->gpu));
    return example_stage_start(context, &stage);
}

void show_controls() {
    static char note[64] = "Type here";
    ImGui::SetNextWindowPos({12, 12}, ImGuiCond_Once);
    ImGui::SetNextWindowSize({290, 150}, ImGuiCond_Once);
    ImGui::Begin("Material");
    ImGui::ColorEdit3("Colour", &material.base_color.r);
    ImGui::SliderFloat("Metallic", &material.metallic, 0, 1);
    ImGui::SliderFloat("Roughness", &material.roughness, 0, 1);
    ImGui::SliderFloat("Clearcoat", &material.clearcoat, 0, 1);
    ImGui::InputText("Note", note, sizeof note);
    ImGui::End();
}

dio_status draw(const example_context *context, dio_frame frame) {
    begin_gui(*context->input, context->clock.delta_time);
    show_controls();
    // The camera gets the pointer only while the GUI does not want it.
    dio_input rest = *context->input;
    if (ImGui::GetIO().WantCaptureMouse) std::memset(rest.drag, 0, sizeof rest.drag), rest.wheel = {0, 0};
    example_context steered = *context;
    steered.input = &rest;
    dio_scene scene = dio_scene_defaults();
    scene.surfaces = &surface, scene.surface_count = 1;
    TRY(example_stage_render(&steered, &stage, frame, scene));
    return end_gui(frame, context->target);
}

void finish() {
    if (ImGui::GetCurrentContext()) ImGui::DestroyContext();
    dio_mesh_destroy(surface.mesh);
}

} // namespace

int main(int argc, char **argv) {
    example program = {};
    program.name = "imgui", program.description = "Dear ImGui over a scene.";
    program.start = start, program.frame = draw, program.finish = finish;
    return example_run(&program, argc, argv);
}
