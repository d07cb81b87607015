import { describe } from 'vitest';
import { testSnippets } from './snippets';

const operator = (body) => `void add(OrtCustomOpDomain* domain) {\n${body}\n}`;

describe('an operator of an unseen type, added through a pointer', () =>
  testSnippets(
    Object.fromEntries(
      [
        'Unseen* pointer = &op;',
        'const OrtCustomOp* pointer = &op;',
        'auto pointer = &op;',
        'auto* pointer = static_cast<OrtCustomOp*>(&op);',
        'OrtCustomOp* pointer; pointer = std::addressof(op);',
        'OrtCustomOp* first = &op; OrtCustomOp* pointer = first;',
        'Unseen& same = op; Unseen* pointer = &same;',
        'for (OrtCustomOp* pointer : {&op})',
        'const OrtCustomOp* all[] = {&op}; for (auto* pointer : all)',
      ].flatMap((pointer) => {
        const add = `${pointer} api->CustomOpDomain_Add(domain, pointer);`;
        const method = `static Ort::CustomOpDomain kept{"a"}; ${pointer} kept.Add(pointer);`;
        return [
          [pointer, operator(`Unseen op; // error op-lifetime\n${add}`)],
          [`${pointer} in C++`, operator(`Unseen op{"a", 1}; // error op-lifetime\n${method}`)],
          [`${pointer} when static`, operator(`static Unseen op;\n${add}`)],
        ];
      }),
    ),
  ));

const register = (body) =>
  `extern "C" OrtStatus* RegisterCustomOps(OrtSessionOptions* options, const OrtApiBase* base) {
    static Ort::CustomOpDomain domain{"a"};
    ${body}
    Ort::UnownedSessionOptions(options).Add(domain); return nullptr; }`;
const dies = '// error op-lifetime';

describe('other ways to such a pointer', () =>
  testSnippets({
    'from a smart pointer': register(`auto op = std::make_unique<Unseen>(); ${dies}
      Unseen* pointer = op.get(); domain.Add(pointer);`),
    'from a factory': register(`auto op = Unseen::make(); ${dies}
      auto* pointer = &op; domain.Add(pointer);`),
    'in a namespace, with empty braces': register(`ops::Unseen<float> op{}; ${dies}
      const auto* const pointer{&op}; domain.Add(pointer);`),
    'after a call': register(`Unseen op; ${dies}
      Unseen* pointer = &op; pointer->prepare(); describe(pointer); domain.Add(pointer);`),
    'in a vector': register(`Unseen op; ${dies}
      std::vector<const OrtCustomOp*> all{&op}; for (auto* each : all) domain.Add(each);`),
    'to a struct of the C API': register(`OrtCustomOp op = {0}; ${dies}
      OrtCustomOp* pointer = &op; pointer->version = 1; domain.Add(pointer);`),
    'to a member': register(`Unseen op; ${dies}
      const OrtCustomOp* pointer = &op.base; domain.Add(pointer);`),
    'to a member, through a pointer': register(`Unseen op; ${dies}
      Unseen* pointer = &op; domain.Add(&pointer->base);`),
    'by an index': register(`static Unseen kept; Other op; ${dies}
      const OrtCustomOp* all[] = {&kept, &op}; for (int i = 0; i < 2; i++) domain.Add(all[i]);`),
    'to a member of a static': register(
      'static Unseen op; auto* pointer = &op.base; domain.Add(pointer);',
    ),
    'to a member behind a handle': register('auto handle = find_op(); domain.Add(&handle->base);'),
    'to a member behind a reference': register('auto& op = find_op(); domain.Add(&op.base);'),
    deleted: register(`Unseen* pointer = new Unseen; domain.Add(pointer);
      delete pointer; ${dies}`),
    'on the heap': register('Unseen* pointer = new Unseen; domain.Add(pointer);'),
    'from an accessor': register('auto pointer = find_op(); domain.Add(pointer);'),
    'of an unseen pointer type': register('OpPointer pointer = find_op(); domain.Add(pointer);'),
  }));
