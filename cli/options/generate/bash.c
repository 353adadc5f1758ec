// Needs nothing of the bash-completion package.
#include "options/generate/generate.h"
#include "text.h"

#include <stdlib.h>

// Bash makes three words of --flag=value.
static const char opening[] = "_diorama() {\n"
                              "    local word=$2 before=$3 words='' paths=''\n"
                              "    if [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD - 2]}; fi\n"
                              "    if ((COMP_CWORD == 1)); then before=''; fi\n"
                              "    case ${COMP_WORDS[1]}:$before in\n";

static const char closing[] =
    "    esac\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
    "    if [[ $paths ]]; then\n"
    "        compopt -o filenames\n"
    "        mapfile -t -O \"${#COMPREPLY[@]}\" COMPREPLY < <(compgen \"$paths\" -- \"$word\")\n"
    "    fi\n"
    "}\n"
    "complete -F _diorama diorama";

static void print_value_case(const flag *row) {
    static const char *const paths[] = {[PATH_NONE] = "", [PATH_FILE] = " paths=-f", [PATH_FOLDER] = " paths=-d"};
    char *words = value_words(row);
    printf("    *:--%s", row->name);
    if (row->letter) printf(" | *:-%c", row->letter);
    printf(") words='%s'%s ;;\n", words, paths[path_kind_of(row)]);
    free(words);
}

static void print_command_case(const command *chosen) {
    printf("    %s:*)\n        words='", chosen->name);
    for (const flag *row = flags; row < flags + flag_count; row++) {
        if (row->commands & chosen->id) printf(" --%s", row->name);
    }
    puts("'");
    if (chosen->max_inputs > 0) puts("        if [[ $word != -* ]]; then words='' paths=-f; fi");
    puts("        ;;");
}

void print_bash_completions(void) {
    printf("%s    *:) words='", opening);
    print_command_names(EVERY_COMMAND, " ");
    printf(" help --help --version --generate' ;;\n    help:help) words='");
    print_command_names(EVERY_COMMAND, " ");
    puts("' ;;\n    *:--generate) words='man bash zsh fish' ;;");
    for (const flag *row = flags; row < flags + flag_count; row++) {
        if (row->type != FLAG_SWITCH) print_value_case(row);
    }
    for (const command *row = commands; row < commands + command_count; row++) print_command_case(row);
    puts(closing);
}
