// C++ kernels that misbehave as they are created, each followed by one that must not suffer for it.
import { expect } from 'vitest';

const sound = ['NEED(get_float("scale")); get_int("axis");', 'scale: float!, axis: int'];

export const above = `
#include <mutex>
#include <stdexcept>
static void need(OrtStatus *status) { if (status) throw std::runtime_error("missing"); }
static std::mutex lock;`;

export const unruly = {
  Throws: ['need(get_int("a")); need(get_float("b")); get_int("c");', 'a: int!, b: float!, c: int'],
  Catches: ['try { need(get_int("a")); } catch (const std::exception &) {}', 'a: int'],
  Crashes: ['*(volatile int *)0 = 1;', 'unknown: creating its kernel crashes'],
  AfterCrash: sound,
  Aborts: ['abort();', 'unknown: creating its kernel throws or aborts'],
  Exits: ['exit(0);', 'unknown: creating its kernel ends the process'],
  AfterExit: sound,
  Prints: ['puts("noise"); fputs("noise", stderr); fflush(stdout); get_int("a");', 'a: int'],
  Hangs: ['for (;;) sleep(1);', 'unknown: creating its kernel does not return in time'],
  AfterHang: sound,
};

/** These keep a lock, or break the stack or Opvet's own callback. */
export const worse = {
  ThrowsUnderALock: [
    'std::lock_guard<std::mutex> held(lock); need(get_float("a")); get_float("b");',
    'a: float!, b: float',
  ],
  NeedsThatLock: ['std::lock_guard<std::mutex> held(lock); get_float("a");', 'a: float'],
  PassesABadPointer: [
    'API(KernelInfoGetAttribute_float)(info, (void *)8, &number, 0);',
    expect.stringMatching(/^unknown: creating its kernel (crashes|ends the process)/),
  ],
  OverflowsTheStack: [
    'volatile char block[4096]; block[0] = 1; if (block[0]) make_OverflowsTheStack(); block[1] = 0;',
    expect.stringMatching(/^unknown: creating its kernel/),
  ],
  SpinsOnZero: ['NEED(get_int("step")); while (!integer) sleep(1);', 'step: int!'],
  Last: sound,
};
