// Decides what a call is: the runtime, the loader, the standard library, project code, or unseen.
import { calledClasses } from '../../apis/memory';
import { setUpWords } from '../../apis/onnxruntime-set-up';
import { hasAny, runtimeClasses, traitsOf } from '../../apis/queries';
import { lineageOf } from '../../lookup/types';
import type { ExpressionOf, FunctionDefinition } from '../../syntax/syntax';
import { type Cell, isTracked, read, unowned } from '../cells';
import { initialise, temporary } from '../construction';
import { bearsOnLoans } from '../loans/following';
import { noteChange, pointerFromMethod } from '../loans/owners';
import { declaredMember, pointee } from '../members';
import { declaredCell, typeNamed } from '../names';
import { chooseOverload } from '../overloads';
import type { Call, Run } from '../run';
import { asInstance, type Instance, roleOf, type Value } from '../values';
import { callLibraryFunction, callSymbol, noteRegistration } from './dynamic-libraries';
import { callNamedByArgument, callRenamed, isRenaming } from './macros';
import { callRuntime, callRuntimeMethod } from './runtime';
import { callContainer, callHolder, callStandard } from './standard';
import { callUnknown } from './unknown';

/** A body this short that gives a pointer or a reference is taken for an accessor. */
const shortBody = 240;

export function evaluateCall(run: Run, expression: ExpressionOf<'call'>): Cell {
  const { callee } = expression;
  if (callee.kind === 'name') return callByName(run, expression, callee);
  const object = run.evaluate(callee.kind === 'member' ? callee.object : callee);
  const name = callee.kind === 'member' ? callee.name : '';
  const call = { name, expression, arguments: expression.arguments.map(run.evaluate) };
  if (callee.kind !== 'member') return callValue(run, read(object), call);
  const receiver = callee.arrow ? pointee(object) : object;
  if (run.followsLoans) noteChange(run, receiver, call);
  const held = callee.arrow ? undefined : callHolder(run, object, call);
  const result = held ?? callMethod(run, receiver, call);
  return (run.followsLoans && pointerFromMethod(run, receiver, call, result)) || result;
}

function callByName(
  run: Run,
  expression: ExpressionOf<'call'>,
  callee: ExpressionOf<'name'>,
): Cell {
  const { program, frame } = run;
  const variable = declaredCell(run, callee.name, callee.qualifiers);
  const call = { name: callee.name, expression, arguments: expression.arguments.map(run.evaluate) };
  if (variable) return callValue(run, read(variable), call);

  const type = typeNamed(run, callee);
  const qualifier = callee.qualifiers.at(-1);
  const own =
    frame.self && !type.definition ? methodsOf(run, frame.self, call.name, qualifier) : [];
  if (own.length > 0) return callDefined(run, own, call, frame.self);
  const isOwner = run.followsLoans && calledClasses.test(callee.name) && call.arguments.length > 0;
  if (type.kind !== 'unknown' || type.holding !== 'value' || isOwner) {
    const cell = temporary(run, type);
    initialise(run, cell, call.arguments, expression.span);
    return cell;
  }
  const owner = program.classOf(frame.definition);
  const statics = owner && callee.qualifiers.length === 0 ? program.methods(owner, call.name) : [];
  const defined =
    statics.length > 0
      ? statics
      : program.functions(call.name, callee.qualifiers, frame.definition);
  return callFunction(run, defined, call);
}

function callFunction(run: Run, defined: FunctionDefinition[], call: Call): Cell {
  const known = callLibraryFunction(run, call) ?? callStandard(run, call);
  if (known) return known;
  const macro =
    defined.find(({ form, guard }) => form === 'macro' && run.path.holds(guard)) ?? defined[0];
  if (macro && isRenaming(macro)) return callRenamed(run, macro, call) ?? callUnknown(run, call);
  return callNamedByArgument(run, macro, call) ?? callDefined(run, defined, call);
}

function callValue(run: Run, value: Value, call: Call): Cell {
  const { span } = call.expression;
  if (value.kind === 'symbol' && !value.resource) return callSymbol(run, value, call);
  if (value.kind === 'lambda')
    return run.invoke(value.code, { span, arguments: call.arguments, enclosing: value.frame });
  const self = asInstance(value);
  const operators = methodsOf(run, self, 'operator()');
  if (operators.length > 0) return callDefined(run, operators, call, self);
  // A pointer to a function has that function's name as its key.
  return (
    callLibraryFunction(run, {
      name: value.key,
      expression: call.expression,
      arguments: call.arguments,
    }) ?? callUnknown(run, call)
  );
}

function callMethod(run: Run, object: Cell, call: Call): Cell {
  const self = asInstance(read(object));
  if (self) self.definition ??= object.type.definition;
  const methods = methodsOf(run, self, call.name);
  if (methods.length > 0) return callDefined(run, methods, call, self);
  const field = self && declaredMember(run, self, call.name)?.value;
  if (field && (roleOf(field) === 'lambda' || roleOf(field) === 'symbol'))
    return callValue(run, field, call);

  const kind = self?.resource ?? object.type.kind;
  const handled =
    callRuntimeMethod(run, object, kind, call) ??
    callRuntime(run, call) ??
    (kind === 'container' ? callContainer(run, object, call) : undefined);
  if (handled) return handled;
  const result = callUnknown(run, call, object);
  const { chainsExcept } = traitsOf(kind);
  return chainsExcept && !chainsExcept.test(call.name) ? object : result;
}

/** The overloads in the most derived class that has any, counting from `base` if one is named. */
function methodsOf(
  run: Run,
  self: Instance | undefined,
  name: string,
  base?: string,
): FunctionDefinition[] {
  const lineage = self?.definition ? lineageOf(run.program, self.definition) : [];
  const start = base ? lineage.findIndex((owner) => owner.name === base) : 0;
  const owners = start < 0 ? [] : lineage.slice(start);
  return (
    owners.map((owner) => run.program.methods(owner, name)).find(({ length }) => length > 0) ?? []
  );
}

function callDefined(
  run: Run,
  candidates: FunctionDefinition[],
  call: Call,
  self?: Instance,
): Cell {
  const definition = chooseOverload(run, candidates, call.arguments);
  const object = self && unowned(self);
  if (!definition) return callUnknown(run, call, object);
  const { form, words, body, name, returns } = definition;
  const isAccessor =
    body.end - body.start < shortBody &&
    !!returns &&
    (returns.reference || returns.pointers > 0 || /_ptr$/.test(returns.name));
  const given = object ? [object, ...call.arguments] : call.arguments;
  const matters = run.followsLoans
    ? isAccessor || bearsOnLoans(run, definition, given)
    : run.program.isWrapper(name, definition.unit) ||
      hasAny(words, runtimeClasses, setUpWords) ||
      (form === 'function' && (isAccessor || given.some(isTracked)));
  if (!matters) return callUnknown(run, call, object, definition);
  noteRegistration(run, call);
  const enclosing = form === 'macro' ? run.frame : undefined;
  return run.invoke(definition, {
    span: call.expression.span,
    arguments: call.arguments,
    self,
    enclosing,
  });
}
