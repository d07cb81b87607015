#include "variables.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

static char *remembered[MOST_REMEMBERED + 1];

bool sets_same_variable(const char *entry, const char *other) {
  while (*entry && *entry != '=' && *entry == *other) entry++, other++;
  return *entry == '=' && *other == '=';
}

/* Of two entries for one variable, the loader takes the last. */
const char *value_in(char *const *environment, const char *name) {
  const char *value = NULL;
  for (; environment && *environment; environment++) {
    if (sets_same_variable(*environment, name)) value = *environment + strlen(name);
  }
  return value;
}

void remember_variables(void) {
  static const char *const starts[] = {"OPVET_JOURNAL=", "OPVET_RESERVE=", "ORT_DISABLE_TELEMETRY=", "OPVET_JOB_"};
  static char text[2 * PATH_MAX];
  size_t count = 0, used = 0;
  for (size_t index = 0; index < sizeof starts / sizeof *starts; index++) {
    for (char **entry = environ; *entry && count < MOST_REMEMBERED; entry++) {
      if (strncmp(*entry, starts[index], strlen(starts[index])) != 0) continue;
      if (strlen(*entry) >= sizeof text - used) continue;
      remembered[count++] = strcpy(text + used, *entry);
      used += strlen(*entry) + 1;
    }
  }
}

char *const *remembered_variables(void) { return remembered; }

char *append_text(char *end, const char *text) { return strcpy(end, text) + strlen(text); }
