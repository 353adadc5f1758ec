#include "shader.h"

#include "wgsl/prune.h"

#include <diorama/platform.h>

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

// The linked text with each run of blanks as one space, and each renaming as '#' and the module's number.
static const char *squeezed(void) {
    static char text[8192];
    size_t used = 0, marker = strlen(linked.marker);
    for (const char *c = linked.text.chars; *c && used + 1 < sizeof text; c++) {
        if (!strncmp(c, linked.marker, marker)) {
            text[used++] = '#';
            c += marker - 1;
        } else if (*c != ' ' && *c != '\n') {
            text[used++] = *c;
        } else if (used && text[used - 1] != ' ') {
            text[used++] = ' ';
        }
    }
    text[used ? used - 1 : 0] = 0;
    return text;
}

#define LINK(...) link_input((dio_wgsl_input){WITH_MODULES(__VA_ARGS__)})
#define LINK_TEXT(source) link_input((dio_wgsl_input){.text = (source)})

static void write_scratch(const char *name, const char *text) {
    assert_ok(dio_write_file(scratch_path(name), text, strlen(text)));
}

static void imports_are_renamed_and_the_unused_dropped(void **state) {
    assert_ok(
        LINK("import { a, b as c, } from './m.wgsl'\nimport * as all from \"m\";\n"
             "fn main() { a(); c(); let k = all . K; }",
             {"m", "export fn a() { own(); } export fn b() {} export const K = 1; fn own() {} export fn d() {}"}));
    assert_string_equal(squeezed(), "fn main() { a#1(); b#1(); let k = K#1; } "
                                    "fn a#1() { own#1(); } fn b#1() {} const K#1 = 1; fn own#1() {}");
}

static void a_module_reached_twice_appears_once(void **state) {
    assert_ok(LINK("import {l} from 'left'; import {r} from 'lib/right'; const x = l + r;",
                   {"left", "import {K} from 'lib/k.wgsl'; export const l = K;"},
                   {"lib/right", "import {K} from '../lib/./k'; export const r = K;"},
                   {"lib/k.wgsl", "export const K = 2;"}));
    assert_string_equal(squeezed(), "const x = l#1 + r#3; const l#1 = K#2; const K#2 = 2; const r#3 = K#2;");
}

static void renaming_respects_scopes(void **state) {
    static const char *const cases[][2] = {
        {"fn f(x: f32) -> f32 { return x; }", "fn f(x: f32) -> f32 { return x; }"},
        {"fn f(x: array<f32, x>) { _ = x; }", "fn f(x: array<f32, x#1>) { _ = x; }"},
        {"fn f() { let x = x; _ = x; }", "fn f() { let x = x#1; _ = x; }"},
        {"fn f() { { var<function> x: i32; x++; } _ = x; }", "fn f() { { var<function> x: i32; x++; } _ = x#1; }"},
        {"fn f() { for (var x = x; x < 9; x++) { _ = x; } _ = x; }",
         "fn f() { for (var x = x#1; x < 9; x++) { _ = x; } _ = x#1; }"},
        {"fn f() { loop { const x = 1; continuing { break if x > 0; } } _ = x; }",
         "fn f() { loop { const x = 1; continuing { break if x > 0; } } _ = x#1; }"},
        {"fn f() { switch 1 { case x: {} default: {} } }", "fn f() { switch 1 { case x#1: {} default: {} } }"},
        {"fn f(v: vec2i) { _ = v.x + x + vec2(1.).x; }", "fn f(v: vec2i) { _ = v.x + x#1 + vec2(1.).x; }"},
        {"struct S { @size(x) x: f32, y: array<f32, x> }", "struct S { @size(x#1) x: f32, y: array<f32, x#1> }"},
        {"fn f(@builtin(x) a: f32, @location(x) @interpolate(x) @x b: f32) {}",
         "fn f(@builtin(x) a: f32, @location(x#1) @interpolate(x) @x b: f32) {}"},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        assert_ok(LINK(repeated("import {x} from 'm';", "", 0, cases[i][0]), {"m", "export const x = 4;"}));
        const char *text = squeezed();
        assert_memory_equal(text, cases[i][1], strlen(cases[i][1]));
        assert_string_equal(text + strlen(cases[i][1]), strchr(cases[i][1], '#') ? " const x#1 = 4;" : "");
    }
}

static void names_cannot_capture_one_another(void **state) {
    assert_ok(reflect_input((dio_wgsl_input){
        WITH_MODULES("import {edge} from 'm'; @compute @workgroup_size(1) fn step() { let edge_diom1 = edge(); }",
                     {"m", "export fn edge() -> f32 { return step(0.5, 1.0); }"})}));
    assert_string_equal(squeezed(), "@compute @workgroup_size(1) fn step#0() { let edge_diom1 = edge#1(); } "
                                    "fn edge#1() -> f32 { return step(0.5, 1.0); }");
    assert_string_equal(reflection.entries[0].name, "step");
    assert_non_null(strstr(linked.text.chars, reflection.entries[0].symbol));
    assert_string_not_equal(reflection.entries[0].symbol, "step");
}

static void directives_come_first_and_assertions_stay(void **state) {
    assert_ok(LINK("import {a} from 'm'; diagnostic(off, derivative_uniformity); const b = 1;",
                   {"m", "enable f16; export const a = 1; const c = 2; const_assert c == 2;"}));
    assert_string_equal(squeezed(), "diagnostic(off, derivative_uniformity); enable f16; const b = 1; "
                                    "const c#1 = 2; const_assert c#1 == 2;");
}

static void modules_can_share_bindings_overrides_and_entry_points(void **state) {
    dio_wgsl_input input = {WITH_MODULES(
        "import {camera, gain, seed, vs} from 'm'; @fragment fn fs() { seed = camera.x * gain; }",
        {"m", "export @group(0) @binding(1) var<uniform> camera: vec4f;\n@group(0) @binding(2) export var s: sampler;"
              "export override gain = 2.0; export var<private> seed: f32;"
              "export @vertex fn vs() {} export @vertex fn other() {}"})};
    assert_fails(link_input(input), DIO_WGSL_IMPORT, "m:1:43");
    input.imported_bindings = true;
    assert_ok(reflect_input(input));
    assert_null(strstr(linked.text.chars, "export"));
    assert_int_equal(reflection.binding_count, 2);
    assert_string_equal(reflection.bindings[0].name, "camera");
    assert_string_equal(reflection.bindings[1].name, "s");
    assert_string_equal(reflection.overrides[0].name, "gain");
    assert_non_null(strstr(linked.text.chars, reflection.overrides[0].key));
    assert_int_equal(reflection.entry_count, 2);
    assert_string_equal(reflection.entries[1].name, "vs");
}

static void built_in_modules_have_one_identity_under_every_name(void **state) {
    assert_ok(LINK_TEXT("import {lambert} from '@vgpu/wgsl-std/light'; import {safeNormalize3} from 'diorama/math';"
                        "import {remap} from 'diorama/std/math.wgsl'; import {clamp01} from '@vgpu/wgsl-std/math';"));
    assert_int_equal(linked.sources.count, 3);
    assert_string_equal(linked.sources.items[2].name, "diorama/std/math.wgsl");
    assert_false(linked.sources.items[2].is_file);
    assert_ok(link_input((dio_wgsl_input){.path = "diorama/std/light", .no_files = true}));
    assert_non_null(strstr(squeezed(), "fn lambert("));
    assert_fails(LINK_TEXT("import {a} from '@vgpu/wgsl-std/nothing';"), DIO_WGSL_IMPORT, "no module");
}

static void files_are_found_beside_their_importer(void **state) {
    assert_int_equal(mkdir(scratch_path("lib"), 0700), 0);
    write_scratch("main.wgsl", "\xef\xbb\xbfimport {a} from './lib/a'\r\nimport {k} from 'k.wgsl'\r\nconst x = a + k;");
    write_scratch("lib/a.wgsl", "// caf\xe9\rimport {k} from '../k.wgsl';\r\nexport const a = k;");
    assert_fails(link_input((dio_wgsl_input){.path = scratch_path("main.wgsl")}), DIO_WGSL_IMPORT, "lib/a.wgsl:2:17");
    assert_int_equal(linked.sources.count, 3); // the missing file too, so that a reload can wait for it
    assert_string_equal(linked.sources.items[2].name, scratch_path("k.wgsl"));
    write_scratch("k.wgsl", "export const k = 1;");
    assert_ok(link_input((dio_wgsl_input){.path = scratch_path("main.wgsl")}));
    assert_string_equal(squeezed(), "const x = a#1 + k#2; const a#1 = k#2; const k#2 = 1;");
    assert_true(linked.sources.items[0].is_file && linked.sources.items[2].is_file);
    dio_wgsl_input from_text = {.path = scratch_path("unsaved.wgsl"), .text = "import {k} from './k';"};
    assert_ok(link_input(from_text));
    from_text.no_files = true;
    assert_fails(link_input(from_text), DIO_WGSL_IMPORT, "no module");
    assert_fails(link_input((dio_wgsl_input){.path = scratch_path("absent.wgsl")}), DIO_IO, "absent.wgsl");
}

static void comments_nest_and_hide_what_is_in_them(void **state) {
    assert_ok(LINK_TEXT("/* import {a} from 'b'; /* } */ \" */ const é /*/ /* */*/ = 1; // /*\nconst b = é;"));
    assert_string_equal(squeezed(), "const é = 1; const b = é;");
    assert_ok(LINK_TEXT(""));
    assert_string_equal(squeezed(), "");
}

static void mistakes_are_named_and_placed(void **state) {
    static const struct {
        const char *text;
        dio_status status;
        const char *path, *words;
    } cases[] = {
        {"const a = 1;\nimport {b} from 'm';", DIO_WGSL_SYNTAX, "shader:2:1", "before declarations"},
        {"import m from 'm';", DIO_WGSL_SYNTAX, "shader:1:8", "{ names }"},
        {"import 'm';", DIO_WGSL_SYNTAX, "shader:1:8", "{ names }"},
        {"export {a} from 'm';", DIO_WGSL_SYNTAX, "shader:1:8", "re-exported"},
        {"import {hidden} from 'm';", DIO_WGSL_IMPORT, "shader:1:9", "does not export its 'hidden'"},
        {"import {z} from 'm';", DIO_WGSL_IMPORT, "shader:1:9", "declares no 'z'"},
        {"import {a} from 'relay';", DIO_WGSL_IMPORT, "shader:1:9", "declares no 'a'"},
        {"import * as m from 'm'; const b = m.hidden;", DIO_WGSL_IMPORT, "shader:1:37", "hidden"},
        {"import * as m from 'm'; const b = m;", DIO_WGSL_SYNTAX, "shader:1:36", "module's name"},
        {"import {a} from 'm'; const a = 2;", DIO_WGSL_SYNTAX, "shader:1:9", "twice"},
        {"import {a} from 'loop';", DIO_WGSL_IMPORT, "loop:1:17", "cycle"},
        {"import {a} from 'm;", DIO_WGSL_SYNTAX, "shader:1:17", "quote"},
        {"fn f() {\r\n  (]\r\n}", DIO_WGSL_SYNTAX, "shader:2:3", "'(' is never closed"},
        {"fn f() {}}", DIO_WGSL_SYNTAX, "shader:1:10", "closes nothing"},
        {"const é = 1 /* /* */", DIO_WGSL_SYNTAX, "shader:1:13", "comment"},
        {"const a = 1\nfn f() {}", DIO_WGSL_SYNTAX, "shader:2:1", "';'"},
        {"#include <a>", DIO_WGSL_SYNTAX, "shader:1:1", "'#'"},
        {"\xff\xfe"
         "f",
         DIO_WGSL_SYNTAX, "shader:1:1", "UTF-8"},
        {"const a\xed\xa0\x80 = 1;", DIO_WGSL_SYNTAX, "shader:1:8", "UTF-8"},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        assert_fails(LINK(cases[i].text, {"m", "export const a = 1; const hidden = 2;"},
                          {"relay", "import {a} from 'm';"}, {"loop", "import {a} from 'loop';"}),
                     cases[i].status, cases[i].words);
        assert_string_equal(dio_last_error()->path, cases[i].path);
    }
    assert_fails(link_input((dio_wgsl_input){0}), DIO_ARGUMENT, "shader");
    assert_fails(LINK("", {"m", NULL}), DIO_ARGUMENT, "modules[0]");
    assert_fails(LINK("", {"m", ""}, {"m.wgsl", ""}), DIO_ARGUMENT, "modules[1]");
}

static void limits_refuse_what_would_overflow_a_compiler(void **state) {
    assert_fails(LINK_TEXT(repeated("const a = ", "(", 101, "")), DIO_LIMIT, "nest");
    assert_ok(LINK_TEXT(repeated("const a = 1", "+1", 500, ";")));
    assert_fails(LINK_TEXT(repeated("const a = 1", "+1", 501, ";")), DIO_LIMIT, "chained");
    assert_fails(LINK_TEXT(repeated("fn f() { if a {}", " else if a {}", 501, "}")), DIO_LIMIT, "chained");
    assert_ok(LINK_TEXT(repeated("fn f() {", " if a < b { c = -d; }", 2000, "}")));
    assert_ok(LINK_TEXT(repeated("const a = array(", "-1,", 5000, ");")));
    assert_fails(LINK_TEXT(repeated("", "const a# = a$;", 20000, "")), DIO_LIMIT, "chain");
    assert_fails(LINK_TEXT(repeated("", "const a$ = a#;", 20000, "")), DIO_LIMIT, "chain");
    assert_fails(LINK_TEXT(repeated("const ", "a", 1025, " = 1;")), DIO_LIMIT, "longer");
    assert_fails(LINK_TEXT(repeated("", "        ", (1 << 19) + 1, "")), DIO_LIMIT, "MiB");
}

static void the_map_leads_back_to_the_author(void **state) {
    assert_ok(LINK("import {f as g} from 'm';\nfn main() { g(); /* é */ g(); here; }",
                   {"m", "fn unused() {}\r\nconst k = 1;\r\n\r\nexport fn f() {\r\n\tlet é = k + k + there;\r\n}"}));
    static const struct {
        const char *word;
        dio_wgsl_place place;
    } cases[] = {{"here", {"shader", 2, 31}}, {"there", {"m", 5, 18}}};
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        uint32_t line = 1, column = 1;
        for (const char *c = linked.text.chars; strncmp(c, cases[i].word, strlen(cases[i].word)) != 0; c++) {
            line += *c == '\n';
            column = *c == '\n' ? 1 : column + ((*c & 0xc0) != 0x80);
        }
        dio_wgsl_place place = dio_wgsl_locate(&linked, line, column);
        assert_string_equal(place.source, cases[i].place.source);
        assert_int_equal(place.line, cases[i].place.line);
        assert_int_equal(place.column, cases[i].place.column);
    }
    static const char plain[] = "1:13: cannot call f_diom1";
    assert_fails(dio_wgsl_fail_to_compile(&linked, plain, strlen(plain)), DIO_WGSL_COMPILE, "shader:2:13");
    assert_string_equal(dio_last_error()->message, "cannot call f");
}

static const char whole_shader[] =
    "import { transformNormal as n } from 'diorama/scene'; import * as light from 'diorama/light';\n"
    "const SIZE = vec2u(2, 3); const T = array<u32, 2>(1, 0x2u); override gain = 1.5e0 * 2; @id(3) override n2: u32;\n"
    "struct L { @align(16) a: vec3f, @size(8) b: atomic<u32> } alias Ls = array<L, (SIZE.y << T[1]) - max(1, 2)>;\n"
    "@group(0) @binding(0) var<storage, read_write> ls: Ls; @group(1) @binding(T[0]) var t: texture_2d<f32>;\n"
    "@group(1) @binding(2) var s: sampler; @group(1) @binding(3) var o: texture_storage_2d<r32float, write>;\n"
    "struct V { @builtin(position) p: vec4f, @location(0) @interpolate(flat) i: u32 }\n"
    "fn look(x: texture_2d<f32>) -> vec4f { for (var i = 0; i < 2; i++) {} return textureSample(x, s, vec2f()); }\n"
    "@fragment fn fs(v: V) -> @location(0) vec4f { _ = n(mat4x4f(), light.lambert()); return look(t); }\n"
    "@compute @workgroup_size(n2, SIZE.x) fn cs() { /* a */ ls[0].a.x = gain; }";

static void every_failed_allocation_is_an_error(void **state) {
    for (size_t successes = 0;; successes++) {
        fail_allocation_after(successes);
        dio_status status = reflect_text(whole_shader);
        if (!stop_failing_allocations()) {
            assert_ok(status);
            break;
        }
        assert_int_equal(status, DIO_OUT_OF_MEMORY);
    }
}

static void damaged_shaders_are_refused_or_read(void **state) {
    uint64_t random = 1;
    size_t length = strlen(whole_shader), read = 0, rounds = testing_in_full() ? 200000 : 3000;
    for (size_t round = 0; round < rounds; round++) {
        char text[sizeof whole_shader];
        memcpy(text, whole_shader, sizeof text);
        for (uint32_t edits = 1 + random_bits(&random) % 3; edits; edits--) {
            size_t run = 1 + random_bits(&random) % 6;
            char *to = text + random_bits(&random) % (length - run);
            memcpy(to, whole_shader + random_bits(&random) % (length - run), run);
            if (random_bits(&random) % 3 == 0) memset(to, ' ', run);
        }
        dio_status status = link_input((dio_wgsl_input){.text = text, .no_files = true});
        if (!status) status = dio_wgsl_reflect(&linked, &reflection);
        if (status) assert_true(!strncmp(dio_last_error()->path, "shader:", strlen("shader:")));
        read += !status;
    }
    assert_true(read > rounds / 50 && read < rounds);
}

// Without spaces, the body of a function of a module with that name must become `expected`.
static void assert_pruned(const char *module, const char *body, const char *expected) {
    char text[512], *pruned = NULL;
    snprintf(text, sizeof text,
             "const ON = (6u >> 1u & 1u) != 0u; const OFF = bool(0); override tuned = false;\n"
             "fn f(x: bool) {%s}",
             body);
    assert_ok(link_input((dio_wgsl_input){.path = module, .text = text}));
    assert_ok(dio_wgsl_prune(&linked, &pruned));
    assert_int_equal(strlen(pruned), linked.text.length);
    char *end = text;
    for (const char *at = strchr(pruned, '{') + 1; at < strrchr(pruned, '}'); at++) {
        if (*at != ' ') *end++ = *at;
    }
    *end = 0;
    dio_free(pruned);
    assert_string_equal(text, expected);
}

static void branches_that_constants_rule_out_are_pruned(void **state) {
    static const char *const cases[][2] = {
        {"if OFF { a(); } b();", "b();"},
        {"if ON && OFF && x { a(); } else { b(); }", "{b();}"},
        {"if OFF || ON || x { a(); } else if x { b(); } else { c(); } d();", "{a();}d();"},
        {"if x { a(); } else if OFF { b(); } else if !ON { c(); } d();", "ifx{a();}d();"},
        {"if x { a(); } else if OFF { b(); } else if ON { return; } d();", "ifx{a();}else{return;}d();"},
        {"if OFF { a(); } else if ON { return; } b();", "{return;}"},
        {"if ON { if x { return; } } b();", "{ifx{return;}}b();"},
        {"loop { if ON { return; } continuing { break if OFF && x; } }", "loop{{return;}continuing{breakifOFF&&x;}}"},
        {"if a() && OFF { b(); }", "ifa()&&OFF{b();}"},
        {"if ON && x { a(); }", "ifON&&x{a();}"},
        {"if tuned { a(); }", "iftuned{a();}"},
        {"let OFF = x; if OFF { a(); }", "letOFF=x;ifOFF{a();}"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) assert_pruned("diorama/test", cases[i][0], cases[i][1]);
    assert_pruned("own", "if OFF { mistake(); }", "ifOFF{mistake();}");
}

TEST_MAIN(SHADER_TEST(branches_that_constants_rule_out_are_pruned),
          SHADER_TEST(imports_are_renamed_and_the_unused_dropped), SHADER_TEST(a_module_reached_twice_appears_once),
          SHADER_TEST(renaming_respects_scopes), SHADER_TEST(names_cannot_capture_one_another),
          SHADER_TEST(directives_come_first_and_assertions_stay),
          SHADER_TEST(modules_can_share_bindings_overrides_and_entry_points),
          SHADER_TEST(built_in_modules_have_one_identity_under_every_name),
          SHADER_TEST(files_are_found_beside_their_importer), SHADER_TEST(comments_nest_and_hide_what_is_in_them),
          SHADER_TEST(mistakes_are_named_and_placed), SHADER_TEST(limits_refuse_what_would_overflow_a_compiler),
          SHADER_TEST(the_map_leads_back_to_the_author), SHADER_TEST(every_failed_allocation_is_an_error),
          SHADER_TEST(damaged_shaders_are_refused_or_read))
