import { cached } from '../cached';
import type { TypeName } from '../syntax/syntax';
import type { Program, Viewpoint } from './program';

/** The standard library's own names for references. */
const standardReference = /^((const_)?reference|add_[lr]value_reference_t)$/;

/** Whether a type is a reference, as written or through aliases. */
export function isReference(program: Program, written: TypeName, from: Viewpoint): boolean {
  if (written.reference || written.pointers > 0) return written.reference;
  return cached(program.references, written, () => {
    // Aliases may refer to each other without end.
    program.references.set(written, false);
    const [alias] = program.visible('aliases', written.name, written.qualifiers, from);
    return alias ? isReference(program, alias.type, alias) : standardReference.test(written.name);
  });
}
