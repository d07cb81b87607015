// An operator narrows if a node that fitted it no longer does. It widens if that holds the other way round.
import * as z from 'zod/mini';
import { breaking, harmless } from '../../../data/change';
import type { Alteration } from '../../../data/change';
import type { Contrast } from '../../../data/model-check';
import { typedSignature } from '../../../data/operator';
import type { Comparer } from '../../comparer';
import { lastCustomOpset } from '../model/built-ins';
import type { Overloads } from '../model/node-fit';
import type { OrtOperator } from '../operator';
import { attributeAlterations } from './attributes';
import { fitOf, witnessesOf } from './witnesses';
import type { Witness } from './witnesses';

/** What one overload serves, and the other build does not. */
interface Gap {
  kernel: OrtOperator;
  kind: 'types' | 'shape' | 'provider' | 'opset';
}

const gapKinds: Partial<Record<Contrast['difference'], Gap['kind']>> = {
  'element-type': 'types',
  'unsupported-type': 'types',
  provider: 'provider',
  opset: 'opset',
};

/** The first overload's start stands for all. */
function opsetsOf({ details }: OrtOperator, [first]: Overloads): [start: number, end: number] {
  return [first.details.opset.start, Math.min(details.opset.end ?? Infinity, lastCustomOpset)];
}

function opsetsText(kernel: OrtOperator, overloads: Overloads): string {
  const [start, end] = opsetsOf(kernel, overloads);
  if (start === end) return `opset ${start}`;
  return end === lastCustomOpset ? `opset ${start} and later` : `opsets ${start} to ${end}`;
}

/** The overloads of `from` with a witness that `to` does not serve; and for the others, the ones that serve it. */
function match(from: Overloads, to: Overloads) {
  const gaps = new Map<OrtOperator, Gap>();
  const heirs = new Map<OrtOperator, Set<OrtOperator>>();
  function gapOf(witness: Witness): Gap['kind'] | undefined {
    const { kernel } = witness;
    const { contrasts, kernels } = fitOf(witness, to);
    const [[contrast], [heir]] = [contrasts, kernels];
    if (contrast || !heir) return (contrast && gapKinds[contrast.difference]) ?? 'shape';
    heirs.set(kernel, (heirs.get(kernel) ?? new Set<OrtOperator>()).add(heir));
    const [start, end] = opsetsOf(kernel, from);
    // Overloads for later opsets carry on where an earlier one ends.
    const sameKernel = to.filter(
      (each) =>
        each.details.provider === heir.details.provider &&
        typedSignature(each) === typedSignature(heir),
    );
    const isCovered =
      opsetsOf(heir, to)[0] <= start && sameKernel.some((each) => opsetsOf(each, to)[1] >= end);
    return isCovered ? undefined : 'opset';
  }
  for (const witness of witnessesOf(from, to)) {
    const kind = gapOf(witness);
    if (kind && !gaps.has(witness.kernel))
      gaps.set(witness.kernel, { kernel: witness.kernel, kind });
  }
  return { gaps: [...gaps.values()], heirs };
}

/** With what a signature alone leaves out. */
function fullSignature(operator: OrtOperator): string {
  const variadics = (['inputs', 'outputs'] as const).flatMap((side) => {
    const last = operator[side].at(-1);
    if (last?.arity !== 'variadic') return [];
    const mix = last.type === 'any' ? ` of ${last.homogeneous ? 'one type' : 'any types'}` : '';
    return `${last.minimum ?? 1} or more variadic ${side}${mix}`;
  });
  return (
    typedSignature(operator) + (variadics.length > 0 ? ` with ${variadics.join(' and ')}` : '')
  );
}

const mostNamed = 3;

function signaturesText(overloads: OrtOperator[]): string {
  const texts = [...new Set(overloads.map(fullSignature))];
  return [...texts.slice(0, mostNamed), ...(texts.length > mostNamed ? ['more'] : [])].join(' or ');
}

/** `isLost` if `own` is the old build. */
function alterationOf(
  { kernel, kind }: Gap,
  own: Overloads,
  others: Overloads,
  isLost: boolean,
): Alteration {
  const make = (predicate: string) =>
    (isLost ? breaking : harmless)(`${kind}:${fullSignature(kernel)}`, predicate);
  const whole = isLost ? 'removed' : 'added';
  const which = own.length > 1 || others.length > 1 ? ` for ${typedSignature(kernel)}` : '';
  const fromTo = (mine: string, theirs: string) => (isLost ? [mine, theirs] : [theirs, mine]);

  if (kind === 'provider') {
    const { provider } = kernel.details;
    const predicate = `${isLost ? 'lost its' : 'has a new'} ${provider} kernel${which}.`;
    return { ...make(predicate), about: `${kind}:${provider}:${fullSignature(kernel)}` };
  }
  if (kind === 'opset') {
    const twin =
      others.findLast((each) => typedSignature(each) === typedSignature(kernel)) ?? others[0];
    const [was, is] = fromTo(opsetsText(kernel, own), opsetsText(twin, others));
    return make(
      was === is
        ? `${isLost ? 'no longer has a' : 'now has a'} kernel${which} that a node can reach.`
        : `serves ${is}${which}, and served ${was}.`,
    );
  }
  const known = new Set(own.map(fullSignature));
  const unmatched = others.filter((each) => !known.has(fullSignature(each)));
  if (unmatched.length === 0 && kind === 'types')
    return {
      ...make(`${isLost ? 'lost its' : 'has a new'} overload ${fullSignature(kernel)}.`),
      change: whole,
    };
  const [was, is] = fromTo(
    fullSignature(kernel),
    signaturesText(unmatched.length > 0 ? unmatched : others),
  );
  if (was === is) return make(`${isLost ? 'no longer takes' : 'now takes'} every node of ${was}.`);
  return make(
    `${isLost ? 'no longer takes all that it did' : 'takes more'}: it is ${is}, and was ${was}.`,
  );
}

function shapeInference([before]: Overloads, [after]: Overloads): Alteration[] {
  const { infersShapes } = after.details;
  if (before.details.infersShapes === infersShapes) return [];
  return [harmless('shapes', `${infersShapes ? 'now' : 'no longer'} infers shapes.`)];
}

function compareOverloads(before: Overloads, after: Overloads): Alteration[] {
  const { gaps, heirs } = match(before, after);
  const losses = gaps.map((gap) => alterationOf(gap, before, after, true));
  // A loss that names what each build has needs no gain beside it.
  const topicOf = ({ kind }: Gap) => (kind === 'shape' ? 'types' : kind);
  const told = new Set(gaps.filter((_, at) => losses[at]?.change === 'changed').map(topicOf));
  told.delete('provider');
  const gains = match(after, before).gaps.filter((gap) => !told.has(topicOf(gap)));
  return [
    ...losses,
    ...gains.map((gap) => alterationOf(gap, after, before, false)),
    ...before.flatMap((kernel) =>
      [...(heirs.get(kernel) ?? (after.length === 1 ? after : []))].flatMap((heir) =>
        attributeAlterations(kernel, heir),
      ),
    ),
    ...shapeInference(before, after),
  ];
}

export const ortComparer: Comparer<OrtOperator> = {
  savedOperator: z.object({
    domain: z.string(),
    provider: z.string(),
    opset: z.object({ start: z.int(), end: z.nullable(z.int()) }),
    inputs: z.array(z.unknown()),
    outputs: z.array(z.unknown()),
  }),
  operator: compareOverloads,
  sections: { Providers: 'provider' },
  hasAttributes: true,
};
