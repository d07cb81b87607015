/* peak PROGRAM...: runs it, and prints the most kB that it and its descendants held at one time. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static long resident_pages(int process) {
  char path[64];
  long pages = 0;
  snprintf(path, sizeof path, "/proc/%d/statm", process);
  FILE *file = fopen(path, "r");
  if (!file) return 0;
  if (fscanf(file, "%*d %ld", &pages) != 1) pages = 0;
  fclose(file);

  /* Node starts its children from its main thread. */
  snprintf(path, sizeof path, "/proc/%d/task/%d/children", process, process);
  if (!(file = fopen(path, "r"))) return pages;
  for (int child; fscanf(file, "%d", &child) == 1;) pages += resident_pages(child);
  fclose(file);
  return pages;
}

int main(int count, char **arguments) {
  /* Without this list the children would go uncounted. */
  if (access("/proc/thread-self/children", R_OK) != 0) {
    perror("/proc/thread-self/children");
    return 2;
  }
  int status, child = fork();
  if (child == 0) _exit(execv(arguments[1], arguments + 1));
  long most = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    long pages = resident_pages(child);
    if (pages > most) most = pages;
    usleep(2000);
  }
  printf("\n%ld\n", most * (getpagesize() / 1024));
  return status != 0;
}
