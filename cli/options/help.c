#include "options/flags.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

enum { HELP_COLUMN = 30, LINE_WIDTH = 100 };

const char *const group_titles[GROUP_COUNT] = {
    [GROUP_PICTURE] = "Picture",      [GROUP_CAMERA] = "Camera", [GROUP_LIGHT] = "Light",
    [GROUP_TRACING] = "Path tracing", [GROUP_MODEL] = "Model",   [GROUP_SEQUENCE] = "Sequences",
    [GROUP_RUN] = "Running",
};

char *describe_argument(const flag *row) {
    if (!row->choices) return text_printf("%s", row->argument ? row->argument : "");
    char *list = text_printf("%s", row->choices->name);
    for (const choice *option = row->choices + 1; option->name; option++) {
        char *longer = text_printf("%s|%s", list, option->name);
        free(list);
        list = longer;
    }
    return list;
}

// Continues a line that has reached `column`.
static void print_wrapped(const char *text, int column) {
    if (column + 2 > HELP_COLUMN) column = LINE_WIDTH;
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

static void print_flag(const flag *row) {
    const char *fallback = row->otherwise ? row->otherwise : row->preset;
    char *argument = describe_argument(row);
    char *help = fallback ? text_printf("%s [%s]", row->help, fallback) : text_printf("%s", row->help);
    int column = row->letter ? printf("  -%c, ", row->letter) : printf("  ");
    column += printf("--%s%s%s", row->name, *argument ? " " : "", argument);
    print_wrapped(help, column);
    free(help);
    free(argument);
}

static void print_group(const command *chosen, size_t group) {
    bool titled = false;
    for (const flag *row = flags; row < flags + flag_count; row++) {
        if (row->group != group || !(row->commands & chosen->id)) continue;
        if (!titled) printf("\n%s:\n", group_titles[group]);
        titled = true;
        print_flag(row);
    }
}

static void print_overview(void) {
    puts("Diorama " PURPOSE ".\n\nUsage:");
    for (const command *row = commands; row < commands + command_count; row++) {
        printf("  diorama %s %s\n      %s\n", row->name, row->operands, row->summary);
    }
    puts("\n`diorama help COMMAND` lists a command's flags, and `diorama --version` gives the version.");
    puts("`diorama --generate man|bash|zsh|fish` prints the man page, or completions for a shell.");
}

void print_help(const command *chosen) {
    if (!chosen) {
        print_overview();
        return;
    }
    printf("Usage: diorama %s %s\n\n%s Defaults are in brackets.\n", chosen->name, chosen->operands, chosen->summary);
    for (size_t group = 0; group < GROUP_COUNT; group++) print_group(chosen, group);
    printf("\nExample:\n  %s\n", chosen->example);
}
