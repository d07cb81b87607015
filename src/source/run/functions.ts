// Enters a function, a lambda or a macro, and a constructor's initialisers.
import { basesOf, resolveType, unknownType } from '../lookup/types';
import {
  type ClassDefinition,
  type FunctionDefinition,
  isConstructor,
  seenFrom,
} from '../syntax/syntax';
import { type Cell, newCell, unowned } from './cells';
import { buildMembers, initialiseFrom } from './construction';
import { forgiveHeld } from './loans/uses';
import { chooseOverload } from './overloads';
import { drop, handOver } from './ownership';
import { type Invocation, newFrame, newScope, PathEnded, type Run, within } from './run';
import { bind, execute, inScope } from './statements';
import type { Instance } from './values';

const depthLimit = 10;

/** Runs a function's body in place of a call, and gives its result. */
export function invoke(run: Run, definition: FunctionDefinition, call: Invocation): Cell {
  const { span, arguments: values, enclosing } = call;
  const self = call.self ?? enclosing?.self;
  const isRecursive = run.trail.some((site) => site.span === span);
  if (isRecursive || run.trail.length > depthLimit || run.fuel < 0) {
    const given = self ? [unowned(self), ...values] : values;
    handOver(given);
    if (run.followsLoans) forgiveHeld(given);
    return unowned();
  }
  const { returns, parameters } = definition;
  const outer = run.frame;
  // A lambda or a macro looks up names from where it stands.
  const viewpoint = enclosing && seenFrom(definition, definition.unit, enclosing.definition.scope);
  const type = returns ? resolveType(run.program, returns, definition) : unknownType;
  const result = newCell(type, 'temporary');
  const frame = newFrame(viewpoint ?? definition, self, newScope(enclosing?.scope), result);
  outer.temporaries.push(frame.result);
  within(run, span, () => {
    run.frame = frame;
    inScope(run, () => {
      parameters.forEach((parameter, index) => bind(run, parameter, values[index] ?? unowned()));
      if (self && isConstructor(definition)) runInitializers(run, definition, self);
      for (const cell of frame.temporaries.splice(0).reverse()) drop(run, cell, 'scope');
      const jump = execute(run, run.program.bodyOf(definition));
      // A jump backwards, or out of a macro, is not followed.
      if (jump && jump.kind !== 'return') throw new PathEnded();
    });
    run.frame = outer;
  });
  return frame.result;
}

function runInitializers(run: Run, definition: FunctionDefinition, self: Instance): void {
  const owner = run.program.classOf(definition);
  const written = new Map(definition.initializers);
  const buildPart = (part: ClassDefinition) => {
    const initial = written.get(part.name);
    const values = initial?.kind === 'list' ? initial.items.map(run.evaluate) : [];
    const chosen = chooseOverload(run, run.program.methods(part, part.name), values);
    if (chosen)
      run.invoke(chosen, { span: initial?.span ?? definition.span, arguments: values, self });
    else
      buildMembers(
        run,
        self,
        part.fields.map(({ name }) => name),
        () => false,
      );
  };
  if (owner && written.has(owner.name)) {
    buildPart(owner);
    return;
  }
  if (owner) basesOf(run.program, owner).forEach(buildPart);
  const names = owner?.fields.map(({ name }) => name) ?? [];
  buildMembers(run, self, names, (cell, name) => {
    const initial = written.get(name);
    if (initial) initialiseFrom(run, cell, initial, initial.span);
    return !!initial;
  });
}
