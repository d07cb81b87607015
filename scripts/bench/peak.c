/* peak PROGRAM...: runs it, and prints the most kB that it and its descendants held at one time. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Both are in pages. A file's pages are shared, so only the process that maps most of them counts. */
typedef struct {
  long own, of_files;
} Usage;

/* Until it starts its program, a child shows its parent's pages as its own. */
static int is_bare_fork(int process) {
  enum { forked_without_exec = 0x40 };
  char path[64];
  unsigned flags = 0;
  snprintf(path, sizeof path, "/proc/%d/stat", process);
  FILE *file = fopen(path, "r");
  if (!file) return 0;
  if (fscanf(file, "%*d (%*[^)]) %*c %*d %*d %*d %*d %*d %u", &flags) != 1) flags = 0;
  fclose(file);
  return flags & forked_without_exec;
}

static void add_family(int process, Usage *usage) {
  char path[64];
  long resident, of_files;
  if (is_bare_fork(process)) return;
  snprintf(path, sizeof path, "/proc/%d/statm", process);
  FILE *file = fopen(path, "r");
  if (!file) return;
  if (fscanf(file, "%*d %ld %ld", &resident, &of_files) == 2) {
    usage->own += resident - of_files;
    if (of_files > usage->of_files) usage->of_files = of_files;
  }
  fclose(file);

  /* Node starts its children from its main thread. */
  snprintf(path, sizeof path, "/proc/%d/task/%d/children", process, process);
  if (!(file = fopen(path, "r"))) return;
  for (int child; fscanf(file, "%d", &child) == 1;) add_family(child, usage);
  fclose(file);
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
    Usage usage = {0};
    add_family(child, &usage);
    long pages = usage.own + usage.of_files;
    if (pages > most) most = pages;
    usleep(2000);
  }
  printf("\n%ld\n", most * (getpagesize() / 1024));
  return status != 0;
}
