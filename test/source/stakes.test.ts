// A file gets runs only if its names lead to a fault. Each of these hides a part of one behind a name.
import { describe } from 'vitest';
import { testSnippets } from './snippets';

const registering = '((void (*)())dlsym(handle, "_opRegGet"))();';

/** A file that does not name the runtime. */
const host = (declarations, statements) => `${declarations}
  void load(const char* path) {
    void* handle = dlopen(path, RTLD_NOW);
    ${statements}
    dlclose(handle); // warning unsafe-unload
  }`;
const alone = (declarations, statements) => ({ 'main.cc': host(declarations, statements) });

const plugin = `struct Plugin { void start(void* handle) { ${registering} } };`;

describe('a registration is found', () =>
  testSnippets({
    'in a method': alone(plugin, 'Plugin plugin; plugin.start(handle);'),
    'in a method of a base': alone(
      `${plugin} struct Kernel : Plugin {};`,
      'Kernel kernel; kernel.start(handle);',
    ),
    'in a method of a member': alone(
      `${plugin} struct Host { Plugin plugin; };`,
      'Host host; host.plugin.start(handle);',
    ),
    'in a method of a global': alone(`${plugin} Plugin plugin;`, 'plugin.start(handle);'),
    'through an alias': alone(`${plugin} using Kernel = Plugin;`, 'Kernel one; one.start(handle);'),
    'in a constructor': alone(
      `struct Plugin { Plugin(void* handle) { ${registering} } };`,
      'Plugin plugin(handle);',
    ),
    'in a destructor': alone(
      `struct Plugin { void* handle; ~Plugin() { ${registering} } };`,
      '{ Plugin plugin{handle}; }',
    ),
    'in a call operator': alone(
      `struct Plugin { void operator()(void* handle) { ${registering} } };`,
      'Plugin plugin; plugin(handle);',
    ),
    'in a macro': alone(`#define START(handle) ${registering}`, 'START(handle);'),
    'by a name in a constant': alone(
      'const char* const entry = "_opRegGet";',
      '((void (*)())dlsym(handle, entry))();',
    ),
    'in another file': {
      'start.cc': `void start(void* handle) { ${registering} }`,
      'main.cc': host('', 'start(handle);'),
    },
    'in a static method whose class is out of sight': {
      'plugin.cc': `struct Plugin { static void start(void*); };
        void Plugin::start(void* handle) { ${registering} }`,
      'main.cc': host('', 'Plugin::start(handle);'),
    },
  }));

const loader = (closing) => ({
  'main.cc': `void* handle;
    void load() { handle = dlopen(path, RTLD_NOW); register_kernel(dlsym(handle, "kernel")); }
    ${closing}`,
});

describe('a close at exit is found', () =>
  testSnippets({
    'in a function that nothing calls': loader(
      '__attribute__((destructor)) void stop() { dlclose(handle); } // warning unsafe-unload',
    ),
  }));
