/* The observer's own string functions. A sanitizer replaces the C library's with ones that are not
 * ready at our first call, and that take our locking for a data race. */
#include <stddef.h>

size_t strlen(const char *text) {
  size_t length = 0;
  while (text[length]) length++;
  return length;
}

void *memcpy(void *into, const void *from, size_t size) {
  for (size_t at = 0; at < size; at++) ((char *)into)[at] = ((const char *)from)[at];
  return into;
}

char *strcpy(char *into, const char *from) { return memcpy(into, from, strlen(from) + 1); }

int strncmp(const char *first, const char *second, size_t most) {
  for (; most > 0 && *first && *first == *second; most--) first++, second++;
  return most > 0 ? (unsigned char)*first - (unsigned char)*second : 0;
}

int strcmp(const char *first, const char *second) { return strncmp(first, second, (size_t)-1); }

char *strrchr(const char *text, int wanted) {
  const char *last = NULL;
  for (; *text; text++) last = *text == wanted ? text : last;
  return (char *)last;
}

char *strstr(const char *text, const char *wanted) {
  while (*text && strncmp(text, wanted, strlen(wanted)) != 0) text++;
  return *text ? (char *)text : NULL;
}
