// The man page and the shells' completions, printed from the tables of commands and flags.
#pragma once

#include "options/flags.h"

// `arguments` are those after --generate. Returns the exit status.
int run_generate(char **arguments, size_t count);

void print_man_page(void);
void print_bash_completions(void);
void print_zsh_completions(void);
void print_fish_completions(void);

// The values of a flag that are fixed words, with spaces between them; empty if it has none. The caller frees it.
char *value_words(const flag *row);

typedef enum path_kind { PATH_NONE, PATH_FILE, PATH_FOLDER } path_kind;
path_kind path_kind_of(const flag *row);

// Prints the names of the commands that have a bit in `ids`, with `separator` between them.
void print_command_names(unsigned ids, const char *separator);
#define EVERY_COMMAND (~0u)

// Prints `text` with a backslash before each character that is in `special`.
void print_escaped(const char *text, const char *special);
