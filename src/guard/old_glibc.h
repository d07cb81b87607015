/* glibc 2.34 gave these functions new versions. The first ones still exist, and load on 2.28. */
#pragma once

#if defined(__x86_64__)
#define FIRST_VERSION "@GLIBC_2.2.5"
#else
#define FIRST_VERSION "@GLIBC_2.17"
#endif

__asm__(".symver pthread_create, pthread_create" FIRST_VERSION);
__asm__(".symver pthread_join, pthread_join" FIRST_VERSION);
__asm__(".symver pthread_kill, pthread_kill" FIRST_VERSION);
__asm__(".symver pthread_getcpuclockid, pthread_getcpuclockid" FIRST_VERSION);
__asm__(".symver sem_init, sem_init" FIRST_VERSION);
__asm__(".symver sem_post, sem_post" FIRST_VERSION);
__asm__(".symver sem_wait, sem_wait" FIRST_VERSION);
