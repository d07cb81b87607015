// The two designs on either side of ONNX Runtime's pull request 4017, reduced to who owns what.
import { describe } from 'vitest';
import { testSnippets } from './snippets';

const hint = '// info thread-context';

/** The destructor is in another file than the class, so the rule has to connect the two. */
const accelerator = (pointer: string, members: string, definitions = '') => ({
  'devices/accelerator.h': `namespace devices {
    class Accelerator {
      class Lane { public: ~Lane(); private: cublasHandle_t blas; };
      using Lanes = std::map<const Accelerator*, std::${pointer}<Lane>>;
      ${members}
    }; }`,
  'devices/accelerator.cc': `#include "devices/accelerator.h"
    namespace devices {
    Accelerator::Lane::~Lane() { try { if (blas) CHECKED(cublasDestroy(blas)); } catch (...) {} }
    ${definitions}
    }`,
});

const staticMember = 'static thread_local std::unique_ptr<Lanes> lanes;';

const shortcuts = (mark: string) => `
  struct Shortcuts { std::shared_ptr<Lanes> known = std::make_shared<Lanes>(); };
  static Lanes& ofThisThread() {
    thread_local const Shortcuts shortcuts; ${mark}
    return *shortcuts.known;
  }
  std::vector<std::shared_ptr<Lane>> owned;
  std::vector<std::weak_ptr<Lanes>> toTidy;`;

describe('contexts that their threads own', () =>
  testSnippets({
    'a static member is reported once, at its definition': accelerator(
      'shared_ptr',
      staticMember,
      `thread_local std::unique_ptr<Accelerator::Lanes> Accelerator::lanes; ${hint}`,
    ),
    'a static member whose definition is out of sight': accelerator(
      'shared_ptr',
      `${staticMember} ${hint}`,
    ),
    // One word from the sound design below, which shows that it passes for the right reason.
    'a cache of owning references': accelerator('shared_ptr', shortcuts(hint)),
  }));

describe('contexts that their provider owns', () =>
  testSnippets({ 'a cache of weak references': accelerator('weak_ptr', shortcuts('')) }));
