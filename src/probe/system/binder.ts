import { call, signature } from '../native';
import type { Pointer, Type, Values } from '../native';

/** Declares functions of a system library. Each is looked up when first called, as not every system has it. */
export function binder(library: string, find: (name: string) => Pointer | undefined) {
  return <Result extends Type, const List extends readonly Type[]>(
    name: string,
    result: Result,
    ...parameters: List
  ) => {
    const shape = signature(result, ...parameters);
    let target: Pointer | undefined;
    return (...values: Values<List>) => {
      target ??= find(name);
      if (!target) throw new Error(`${library} has no ${name}.`);
      return call(target, shape, ...values);
    };
  };
}
