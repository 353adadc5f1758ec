#include "formats/obj/lines.h"

#include "formats/parts/numbers.h"

void dio_obj_tidy(char *text, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '\r' && (i + 1 == size || text[i + 1] != '\n')) text[i] = '\n';
    }
    obj_line line;
    for (model_bytes rest = {(const unsigned char *)text, size}; take_line(&rest, &line);) {
        if (has_keyword(&line, "mtllib") && line.rest == line.end) text[line.keyword - text] = '#';
        const char *at = line.rest;
        while (at < line.end && strchr("0123456789+-,eE \t", *at)) at++;
        if (at < line.end || has_keyword(&line, "usemtl") || has_keyword(&line, "newmtl")) continue;
        for (char *c = text + (line.rest - text); c < line.end; c++) *c = (char)(*c == ',' ? '.' : *c);
    }
}

size_t dio_obj_read_numbers(const obj_line *line, double *out, size_t most) {
    size_t count = 0;
    for (const char *at = line->rest; count < most && at < line->end; count++) {
        const char *stop = dio_parse_number(at, line->end, false, &out[count]);
        if (stop != skip_word(at, line->end)) break;
        at = skip_spaces(stop, line->end);
    }
    return count;
}

// A corner is "v", "v/vt", "v//vn" or "v/vt/vn". A negative number counts back from the latest vertex.
static bool names_only_vertices(const obj_line *line, double so_far, double in_all) {
    for (const char *at = line->rest; at < line->end && *at != '#' && *at != '\\';
         at = skip_spaces(skip_word(at, line->end), line->end)) {
        double index = 0;
        if (!dio_parse_number(at, line->end, false, &index) || index == 0 || !(index >= -so_far && index <= in_all))
            return false;
    }
    return true;
}

dio_status dio_obj_blame_line(model_bytes file) {
    obj_line line;
    double in_all = 0, so_far = 0, numbers[3];
    for (model_bytes rest = file; take_line(&rest, &line);) in_all += has_keyword(&line, "v");
    for (model_bytes rest = file; take_line(&rest, &line);) {
        size_t needed = has_keyword(&line, "v") || has_keyword(&line, "vn") ? 3 : has_keyword(&line, "vt") ? 2 : 0;
        bool is_element = has_keyword(&line, "f") || has_keyword(&line, "l") || has_keyword(&line, "p");
        so_far += has_keyword(&line, "v");
        const char *problem = NULL;
        if (needed && line.end[-1] != '\\' && dio_obj_read_numbers(&line, numbers, needed) < needed)
            problem = "lacks a number";
        if (is_element && !names_only_vertices(&line, so_far, in_all)) problem = "names a vertex that is not there";
        if (!problem) continue;
        return dio_fail(DIO_MODEL_INVALID, "", "line %llu of the OBJ %s: \"%.*s\"",
                        (unsigned long long)dio_line_number((const char *)file.data, line.keyword), problem,
                        (int)DIO_MIN(line.end - line.keyword, 80), line.keyword);
    }
    return DIO_OK;
}
