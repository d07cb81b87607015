/* Looks in the program's own file for what it does not export. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uintptr_t offset; /* of the symbol; 0 if there is none, as in a stripped file */
  bool has_text;
} ProgramSearch;

ProgramSearch search_program(const char *symbol, const char *text);
