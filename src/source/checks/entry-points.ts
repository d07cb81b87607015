// Definitions of the entry point that ONNX Runtime cannot find, or would call wrongly.
import type { FaultyEntry } from '../../data/source-facts';
import { entryPoint } from '../apis/onnxruntime-spelling';
import type { Program } from '../lookup/program';
import { wordsIn } from '../read/mask';
import type { FunctionDefinition, TypeName, Unit } from '../syntax/syntax';
import { locate } from '../syntax/text';
import { giveLinkage } from './linkage-fix';

const entryName = entryPoint.name;

/** Headers of the system, which are known not to declare the entry point. */
export const systemHeader =
  /^[^.]*$|^(std\w+|string|math|assert|dlfcn|unistd|pthread|windows|cuda\w*)\.h$/;

export function entryFacts(program: Program, unit: Unit): FaultyEntry[] {
  const entries = unit.functions.filter(
    (each) => each.name === entryName && each.form === 'function' && each.scope.length === 0,
  );
  if (entries.length === 0 || !program.usesRuntime(unit)) return [];
  // A function that the project calls itself is linked in, and need not be found by name.
  const isCalled = program
    .unitsMentioning(entryName)
    .some(
      (other) =>
        other.functions.some(({ words, name }) => words.has(entryName) && name !== entryName) &&
        (other === unit || !other.functions.some(({ name }) => name === entryName)),
    );
  const faults = entries.map((entry) => faultOf(program, entry));
  if (isCalled || faults.includes(undefined)) return [];
  return entries.flatMap((entry, index) => {
    const fault = faults[index];
    if (!fault || fault === 'helper') return [];
    const fixes = fault === 'mangled' ? giveLinkage(program, entry) : [];
    return [{ kind: 'faulty-entry', name: entryName, fault, location: locate(entry.span), fixes }];
  });
}

function faultOf(
  program: Program,
  entry: FunctionDefinition,
): FaultyEntry['fault'] | 'helper' | undefined {
  const { unit, parameters, isStatic, returns } = entry;
  const fits =
    parameters.length === entryPoint.parameters.length &&
    entryPoint.parameters.every((wanted, index) => mayPointTo(parameters[index]?.type, wanted)) &&
    !(returns?.pointers === 0 && /^(void|int|bool)$/.test(returns.name));
  const hasCLinkage =
    entry.hasCLinkage ||
    /\.c$/.test(unit.source.path) ||
    program.visibleUnits(unit).some(({ cPrototypes }) => cPrototypes.has(entryName));
  if (isStatic) return fits ? 'static' : 'helper';
  if (hasCLinkage) return fits ? undefined : 'signature';
  if (!fits) return 'helper';
  return mayGetLinkageUnseen(program, entry) ? undefined : 'mangled';
}

/** A name that is not the runtime's, or the language's, may be an alias of the right type. */
function mayPointTo(type: TypeName | undefined, wanted: string): boolean {
  if (!type) return false;
  const isKnown =
    (entryPoint.knownTypes.test(type.name) || /^(int|char|bool)$/.test(type.name)) &&
    !type.name.endsWith('Ptr');
  return !isKnown || (type.name === wanted && type.pointers + Number(type.reference) === 1);
}

/** From a header that is missing, from a macro, or from being included in C. */
function mayGetLinkageUnseen(program: Program, entry: FunctionDefinition): boolean {
  const { path } = entry.unit.source;
  const missing = [...program.catalog.closure(path)].flatMap((file) =>
    program.catalog.missingIncludes(file),
  );
  const mayDeclare = (name: string) =>
    !systemHeader.test(name) && !entryPoint.silentHeaders.test(name);
  if (/\.h$/.test(path) || missing.some(mayDeclare)) return true;
  return program.visibleUnits(entry.unit).some((unit) => {
    const { text } = unit.source;
    if (/#\s*define[^\n]*extern\s*"C"/.test(unit.code) || /EXTERN_?C|_DECLS\b/.test(text))
      return true;
    const lines = text.match(new RegExp(`(?:.*\\n)?.*\\b${entryName}\\s*\\(`, 'g')) ?? [];
    const macros = lines.flatMap((line) => [
      ...wordsIn(line.replace(/^\s*(#|\/[/*]|\*).*|.*[;}]/gm, '')),
    ]);
    return macros.some(
      (word) =>
        /^[A-Z][A-Z0-9_]+$/.test(word) &&
        !entryPoint.macrosWithoutLinkage.test(word) &&
        program.visible('functions', word, [], entry).length === 0,
    );
  });
}
