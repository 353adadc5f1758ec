#include "options/generate/generate.h"
#include "text.h"

#include <stdlib.h>

static void print_description(const char *text) {
    fputs(" -d '", stdout);
    print_escaped(text, "'\\");
    puts("'");
}

static void print_condition(unsigned command_ids) {
    fputs("complete -c diorama -n '__diorama_is ", stdout);
    print_command_names(command_ids, " ");
    putchar('\'');
}

static void print_flag(const flag *row) {
    char *words = value_words(row);
    path_kind path = path_kind_of(row);
    print_condition(row->commands);
    printf(" -l %s", row->name);
    if (row->letter) printf(" -s %c", row->letter);
    if (row->type != FLAG_SWITCH) fputs(path == PATH_FILE ? " -r -F" : " -x", stdout);
    if (path == PATH_FOLDER) fputs(" -a '(__fish_complete_directories)'", stdout);
    if (*words) printf(" -a '%s'", words);
    print_description(row->help);
    free(words);
}

static void print_command(const command *row) {
    printf("complete -c diorama -n '__diorama_is \"\" help' -f -a %s", row->name);
    print_description(row->summary);
    if (row->max_inputs > 0) return;
    print_condition(row->id);
    puts(" -f");
}

void print_fish_completions(void) {
    puts("function __diorama_is -d 'Whether the word after diorama is one of the arguments'\n"
         "    set -l words (commandline -opc)\n"
         "    contains -- \"$words[2]\" $argv\n"
         "end\n"
         "complete -c diorama -n '__diorama_is \"\"' -f -a 'help --help --version --generate'\n"
         "complete -c diorama -n '__diorama_is --generate' -f -a 'man bash zsh fish'");
    for (const command *row = commands; row < commands + command_count; row++) print_command(row);
    for (const flag *row = flags; row < flags + flag_count; row++) print_flag(row);
}
