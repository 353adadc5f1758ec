#include "options/generate/generate.h"
#include "failure.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

int run_generate(char **arguments, size_t count) {
    static const struct {
        const char *name;
        void (*print)(void);
    } kinds[] = {{"man", print_man_page},
                 {"bash", print_bash_completions},
                 {"zsh", print_zsh_completions},
                 {"fish", print_fish_completions}};
    for (size_t i = 0; count == 1 && i < COUNT_OF(kinds); i++) {
        if (strcmp(kinds[i].name, arguments[0]) != 0) continue;
        kinds[i].print();
        return EXIT_SUCCESS;
    }
    set_failure("--generate takes one of man, bash, zsh and fish");
    return report_failure(EXIT_USAGE);
}

// In a placeholder such as FILE|studio|none, whatever is in lower case stands for itself.
char *value_words(const flag *row) {
    char *argument = describe_argument(row), *words = must(calloc(strlen(argument) + 1, 1)), *end = words;
    for (const char *word = argument; *word;) {
        size_t length = strcspn(word, "|");
        if (strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789.-") == length) {
            if (end > words) *end++ = ' ';
            memcpy(end, word, length);
            end += length;
        }
        word += length + (word[length] == '|');
    }
    free(argument);
    return words;
}

path_kind path_kind_of(const flag *row) {
    if (row->type != FLAG_PATH) return PATH_NONE;
    return strcmp(row->argument, "DIR") == 0 ? PATH_FOLDER : PATH_FILE;
}

void print_command_names(unsigned ids, const char *separator) {
    const char *before = "";
    for (const command *row = commands; row < commands + command_count; row++) {
        if (!(ids & row->id)) continue;
        printf("%s%s", before, row->name);
        before = separator;
    }
}

void print_escaped(const char *text, const char *special) {
    for (; *text; text++) {
        if (strchr(special, *text)) putchar('\\');
        putchar(*text);
    }
}
