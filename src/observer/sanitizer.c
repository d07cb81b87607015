/* Copies what a sanitizer prints into the journal. It still prints it where the user told it to. */
#include "sanitizer.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "journal.h"
#include "modules.h"
#include "program_symbols.h"
#include "symbols.h"

/* A piece fits an event's own buffer even if each byte is escaped. */
enum { PIECE = 120, MOST_BYTES = 4 << 20 };

static const char hook_name[] = "__sanitizer_on_print";
static void (*later_hook)(const char *);

static void copy_text(const char *text) {
  static size_t copied;
  size_t length = strlen(text), before = __atomic_fetch_add(&copied, length, __ATOMIC_RELAXED);
  if (before + length > MOST_BYTES) {
    if (before <= MOST_BYTES) record_gap("long-reports");
    return;
  }
  /* UndefinedBehaviorSanitizer prints no stack unless it is asked to. */
  if (strstr(text, " runtime error: ")) record("sanitizer-stack", NULL);
  for (size_t at = 0; at < length; at += PIECE) {
    char piece[PIECE + 1];
    size_t size = length - at < PIECE ? length - at : PIECE;
    memcpy(piece, text + at, size);
    piece[size] = '\0';
    Event event;
    event_begin(&event, "sanitizer-text");
    event_text(&event, "text", piece);
    event_end(&event);
  }
}

/* Each sanitizer calls this with all that it prints, and has an empty one for the user to replace. */
INTERPOSED void __sanitizer_on_print(const char *text) {
  copy_text(text);
  if (later_hook) later_hook(text);
}

#if defined(__x86_64__)

/* A `ret`, perhaps after `endbr64`, and then the no-operations that pad a function to 16 bytes. */
static bool is_empty_function(const unsigned char *code) {
  if ((uintptr_t)code % 16) return false;
  size_t at = strncmp((const char *)code, "\xf3\x0f\x1e\xfa", 4) == 0 ? 4 : 0;
  if (code[at] != 0xc3) return false;
  return code[at + 1] == 0x66 || code[at + 1] == 0x90 || code[at + 1] == 0xcc;
}

static bool redirect(unsigned char *hook) {
  void *page = (void *)((uintptr_t)hook & ~(uintptr_t)4095);
  if (!is_empty_function(hook)) return false;
  if (syscall(SYS_mprotect, page, 4096, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) return false;
  struct __attribute__((packed)) {
    unsigned char move_to_rax[2];
    void (*target)(const char *);
    unsigned char jump_to_rax[2];
  } jump = {{0x48, 0xb8}, copy_text, {0xff, 0xe0}};
  memcpy(hook, &jump, sizeof jump);
  syscall(SYS_mprotect, page, 4096, PROT_READ | PROT_EXEC);
  return true;
}

#else

/* On arm64 nothing pads a function, so there is no room for a jump. */
static bool redirect(unsigned char *hook) { return false; }

#endif

static void *export_of(const struct link_map *map, const char *name) {
  return find_export(map->l_addr, map->l_ld, name);
}

/* gcc's -static-libasan and the like export no hook. Each replaces sigaction, as few programs do. */
static void listen_to_hidden(const struct link_map *program) {
  if (!export_of(program, "sigaction")) return;
  ProgramSearch found = search_program(hook_name, "SAN_OPTIONS");
  bool is_heard = found.offset && redirect((unsigned char *)(program->l_addr + found.offset));
  if (found.has_text && !is_heard) record_gap("unheard-sanitizer");
}

void listen_to_sanitizers(void) {
  const struct link_map *map = _r_debug.r_map;
  if (!export_of(map, hook_name)) listen_to_hidden(map);
  for (; map->l_ld != _DYNAMIC; map = map->l_next) {
    void *hook = export_of(map, hook_name);
    if (hook && !redirect(hook)) record_gap("unheard-sanitizer");
  }
  while (!later_hook && (map = map->l_next)) {
    later_hook = export_of(map, hook_name);
    /* An old sanitizer has no hook. */
    if (!later_hook && export_of(map, "__sanitizer_set_report_path")) record_gap("unheard-sanitizer");
  }
}
