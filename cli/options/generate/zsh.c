#include "options/generate/generate.h"
#include "text.h"

#include <stdlib.h>

// In double quotes, zsh leaves a backslash before any other character for _arguments to read.
static const char special[] = "\"$`[]:";

static void print_action(const flag *row) {
    char *words = value_words(row);
    path_kind path = path_kind_of(row);
    if (row->type == FLAG_CHOICES) {
        printf("_values -s , %s %s", row->name, words);
    } else if (path == PATH_FILE && *words) {
        printf("{compadd %s; _files}", words);
    } else if (path != PATH_NONE) {
        fputs(path == PATH_FOLDER ? "_files -/" : "_files", stdout);
    } else if (*words) {
        printf("(%s)", words);
    }
    free(words);
}

// Continues a specification that has its opening quote and the flag's name.
static void print_meaning(const flag *row) {
    putchar('[');
    print_escaped(row->help, special);
    putchar(']');
    if (row->type != FLAG_SWITCH) {
        putchar(':');
        print_escaped(row->argument ? row->argument : row->name, special);
        putchar(':');
        print_action(row);
    }
    putchar('"');
}

static void print_command_case(const command *chosen) {
    printf("%s)\n    _arguments -S", chosen->name);
    for (const flag *row = flags; row < flags + flag_count; row++) {
        if (!(row->commands & chosen->id)) continue;
        printf(" \\\n        \"--%s%s", row->name, row->type == FLAG_SWITCH ? "" : "=");
        print_meaning(row);
        if (!row->letter) continue;
        printf(" \\\n        \"-%c", row->letter);
        print_meaning(row);
    }
    if (chosen->max_inputs > 0) printf(" \\\n        '%s:model:_files'", chosen->max_inputs > 1 ? "*" : "1");
    puts("\n    ;;");
}

void print_zsh_completions(void) {
    puts("#compdef diorama\n\nlocal -a names=(");
    for (const command *row = commands; row < commands + command_count; row++) {
        printf("    \"%s:", row->name);
        print_escaped(row->summary, special);
        puts("\"");
    }
    puts(")\nif ((CURRENT == 2)); then\n"
         "    names+=(help --help --version --generate)\n"
         "    _describe command names\n"
         "    return\n"
         "fi\n"
         "shift words\n"
         "((CURRENT--))\n"
         "case $words[1] in\n"
         "help) _describe command names ;;\n"
         "--generate) compadd man bash zsh fish ;;");
    for (const command *row = commands; row < commands + command_count; row++) print_command_case(row);
    puts("esac");
}
