#include "options/generate/generate.h"
#include "text.h"

#include <diorama/base.h>

#include <stdlib.h>

// roff would otherwise typeset these, and what a reader copied would not be what a shell takes.
static void print_roff(const char *text) {
    for (; *text; text++) {
        switch (*text) {
        case '-': fputs("\\-", stdout); break;
        case '\\': fputs("\\e", stdout); break;
        case '\'': fputs("\\(aq", stdout); break;
        case '`': fputs("\\(ga", stdout); break;
        default: putchar(*text);
        }
    }
}

// `before` and `after` are roff already. A line of text starts with \& where a full stop would make it a request.
static void print_between(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    print_roff(text);
    fputs(after, stdout);
}

static void print_usage(const command *row) {
    print_between("\\fBdiorama ", row->name, "\\fR ");
    print_between("", row->operands, "\n");
}

static void print_commands(void) {
    puts(".SH COMMANDS");
    for (const command *row = commands; row < commands + command_count; row++) {
        puts(".TP");
        print_usage(row);
        print_between("\\&", row->summary, "\n");
    }
    puts(".TP\n\\fBdiorama help\\fR [COMMAND]\nLists the commands, or the flags of one.\n"
         ".TP\n\\fBdiorama \\-\\-version\\fR\nPrints the version.\n"
         ".TP\n\\fBdiorama \\-\\-generate\\fR man|bash|zsh|fish\nPrints this page, or completions for a shell.");
}

static void print_flag(const flag *row) {
    const char *fallback = row->otherwise ? row->otherwise : row->preset;
    char *argument = describe_argument(row);
    puts(".TP");
    if (row->letter) printf("\\fB\\-%c\\fR, ", row->letter);
    print_between("\\fB\\-\\-", row->name, "\\fR");
    print_between(*argument ? " " : "", argument, "\n(");
    print_command_names(row->commands, ", ");
    print_between(")\n\\&", row->help, "\n");
    if (fallback) print_between("[", fallback, "]\n");
    free(argument);
}

static void print_flags(void) {
    puts(".SH OPTIONS\nA value follows its flag after a space or an equals sign.\n"
         "The commands that take a flag are in parentheses, and its default is in brackets.");
    for (size_t group = 0; group < GROUP_COUNT; group++) {
        print_between(".SS ", group_titles[group], "\n");
        for (const flag *row = flags; row < flags + flag_count; row++) {
            if (row->group == group) print_flag(row);
        }
    }
}

void print_man_page(void) {
    printf(".TH DIORAMA 1 \"\" \"Diorama %s\" \"User Commands\"\n.nh\n.ad l\n", dio_version());
    print_between(".SH NAME\ndiorama \\- ", PURPOSE, "\n");
    puts(".SH SYNOPSIS\n\\fBdiorama\\fR COMMAND [MODEL...] [FLAG...]");
    print_commands();
    print_flags();
    puts(".SH EXIT STATUS\n0 for success, 1 for a bad file or a failed render, and 2 for bad usage.\n"
         "A failure is one line on standard error.\nAn output file appears whole or not at all.\n.SH EXAMPLES\n.nf");
    for (const command *row = commands; row < commands + command_count; row++) print_between("", row->example, "\n");
    puts(".fi");
}
