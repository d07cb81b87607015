/* Environments, read without getenv, which a shell replaces with its own. A name ends with its `=`. */
#pragma once
#include <stdbool.h>

/* Whether `entry` sets the variable of `other`, which is a name or a whole entry. */
bool sets_same_variable(const char *entry, const char *other);

/* NULL if it is not set. `environment` may be NULL too, as it is after clearenv. */
const char *value_in(char *const *environment, const char *name);

/* Copies Opvet's variables, since the program may clear them or write its title over them. */
void remember_variables(void);

enum { MOST_REMEMBERED = 16 };

/* As an environment. */
char *const *remembered_variables(void);

/* Gives the new end of the text. */
char *append_text(char *end, const char *text);
