// Variables and members that hold an Env, as far as their declarations show.
import { resourceByClass } from '../apis/queries';
import { once } from '../cached';
import type { ClassDefinition, Expression, Field, TypeName, Variable } from '../syntax/syntax';

/** Whether it is given a null, or is a smart pointer that is given nothing. */
export function startsEmpty({ initial, type }: Variable): boolean {
  return initial ? isNull(initial) : /_ptr$|^optional$/.test(type.name);
}

function isNull(expression: Expression): boolean {
  if (expression.kind === 'constant') return expression.value === 0;
  const isWrapped =
    expression.kind === 'construct' ||
    (expression.kind === 'call' &&
      expression.callee.kind === 'name' &&
      resourceByClass.has(expression.callee.name));
  const parts =
    expression.kind === 'list' ? expression.items : isWrapped ? expression.arguments : [];
  return parts.length === 1 && parts.every(isNull);
}

export const envMembersOf = once(({ fields }: ClassDefinition): Field[] =>
  fields.filter(({ type }) => !type.reference && namesEnv(type)),
);

function namesEnv(type: TypeName): boolean {
  return resourceByClass.get(type.name) === 'env' || type.arguments.some(namesEnv);
}
