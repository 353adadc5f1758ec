// Files are read the same way whatever locale the application has set.
#include "base/text.h"
#include "gltf/sketch.h"

#include <diorama/platform.h>

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Compiles and sets a locale whose decimal point is U+066B, two bytes of UTF-8, as in ps_AF. Few systems have that one.
static void use_foreign_point(void) {
    static const char charmap[] = "<code_set_name> UTF-8\n<escape_char> /\n<mb_cur_max> 2\n<mb_cur_min> 1\nCHARMAP\n"
                                  "<U0000>..<U007F> /x00\n<U066B> /xd9/xab\nEND CHARMAP\n";
    static const char source[] =
        "LC_NUMERIC\ndecimal_point \"<U066B>\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n";
    assert_ok(dio_write_file(scratch_path("charmap"), charmap, strlen(charmap)));
    assert_ok(dio_write_file(scratch_path("source"), source, strlen(source)));
    assert_int_equal(setenv("LOCPATH", scratch_path(""), 1), 0);
    // Its status tells of the categories that the source leaves out.
    int status = system("cd \"$LOCPATH\" && localedef --force --quiet -f ./charmap -i ./source ./foreign"); // NOLINT
    if (status == -1 || !setlocale(LC_NUMERIC, "foreign")) skip();
}

static bool prints_foreign_point(void) {
    char text[16];
    snprintf(text, sizeof text, "%.1f", 0.5);
    return strcmp(text, "0\xd9\xab"
                        "5") == 0;
}

static bool serve(const char *path, const void **out_bytes, size_t *out_size, void *user) {
    *(bool *)user = prints_foreign_point();
    *out_bytes = sketch_binary().data, *out_size = sketch_binary().size;
    return true;
}

static void numbers_have_a_point_in_any_locale(void **state) {
    use_foreign_point();
    assert_true(prints_foreign_point());
    start_sketch();
    bool callback_had_own_locale = false;
    dio_model_options options = dio_model_defaults();
    options.read = serve, options.user = &callback_had_own_locale;
    file_bytes text = sketch_gltf("a.bin", MESH ",'nodes':[{'mesh':0,'translation':[1.5,0.25e1,0],'extras':1.5e999}]");
    dio_model model = {0};
    assert_ok(dio_model_load_memory(text.data, text.size, &options, &model));
    staged scene = stage_model(model);
    assert_point(node_position(&scene, 0, 0), 1.5, 2.5, 0, 0);
    assert_true(callback_had_own_locale);
    unstage(&scene);
    assert_refused(MESH ",'nodes':[{'mesh':0.5}]", DIO_GLTF_INVALID, "nodes[0].mesh", "index 0.5 ");

    static const char stl[] =
        "solid\nfacet outer loop vertex 0.5 0 0 vertex 1 0 0 vertex 0 1 0 endloop endfacet\nendsolid";
    assert_ok(dio_model_load_memory(stl, strlen(stl), NULL, &model));
    scene = stage_model(model);
    assert_point(vertex_in_world(scene.content.surfaces, 0, 0), 0.5, 0, 0, 0);
    unstage(&scene);

    static const char hdr[] = "#?RADIANCE\nEXPOSURE=0.25\n\n-Y 1 +X 1\n\x80\x80\x80\x81";
    dio_image image = {0};
    dio_pixels pixels;
    assert_ok(dio_image_decode(hdr, strlen(hdr), NULL, &image));
    assert_ok(dio_image_get_pixels(image, &pixels));
    assert_near(*(const float *)pixels.data, 4, 0);
    dio_image_destroy(image);

    dio_text printed = {0};
    dio_text_print(&printed, "%g", 0.5);
    assert_string_equal(printed.chars, "0.5");
    dio_free(printed.chars);
    assert_string_equal(DIO_PATH("%g", 0.5), "0.5");
    assert_true(prints_foreign_point());
    setlocale(LC_NUMERIC, "C");
}

TEST_MAIN(TEST(numbers_have_a_point_in_any_locale))
