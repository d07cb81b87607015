/* launcher WAY PROGRAM ARGUMENT [drop]: starts the program in that way, with an empty environment. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = 65534 };

static int status_of(pid_t child) {
  int status;
  return waitpid(child, &status, 0) == child ? status != 0 : 1;
}

int main(int count, char **words) {
  char *way = words[1], *program = words[2], *argument = words[3];
  char *arguments[] = {program, argument, NULL}, *empty[] = {NULL}, command[4096];
  snprintf(command, sizeof command, "test \"$0\" = sh && '%s' '%s'", program, argument);
  pid_t child;

  if (count > 4) {
    if (setgid(NOBODY) || setuid(NOBODY)) return 1;
    closefrom(3);
  } else {
    clearenv();
  }

  if (!strcmp(way, "execl")) execl(program, program, argument, NULL);
  if (!strcmp(way, "execle")) execle(program, program, argument, NULL, empty);
  if (!strcmp(way, "execlp")) execlp(program, program, argument, NULL);
  if (!strcmp(way, "execv")) execv(program, arguments);
  if (!strcmp(way, "execve")) execve(program, arguments, empty);
  if (!strcmp(way, "execvp")) execvp(program, arguments);
  if (!strcmp(way, "execvpe")) execvpe(program, arguments, empty);
  if (!strcmp(way, "fexecve")) fexecve(open(program, O_RDONLY), arguments, empty);
  if (!strcmp(way, "execveat")) execveat(open(".", O_RDONLY), program, arguments, empty, 0);
  if (!strcmp(way, "posix_spawn")) return posix_spawn(&child, program, 0, 0, arguments, empty) || status_of(child);
  if (!strcmp(way, "posix_spawnp")) return posix_spawnp(&child, program, 0, 0, arguments, empty) || status_of(child);
  if (!strcmp(way, "system")) return system(command) != 0;
  if (!strcmp(way, "popen")) return pclose(popen(command, "w")) != 0;
  if (!strcmp(way, "vfork")) {
    if ((child = vfork()) == 0) _exit(execve(program, arguments, empty));
    return status_of(child);
  }
  return 1;
}
