// Mistakes that PyTorch accepts. Python may add any definition or kernel, so a lack alone is none.
import { distance } from 'fastest-levenshtein';
import type { LibraryFault, Location } from '../../../data/finding';
import type { LibraryEvidence } from '../../../data/library-evidence';
import type { Operator } from '../../../data/operator';
import { sightingsOf } from '../evidence';
import type { TorchDetails } from '../operator';
import { placeText } from './refusals';

type TorchOperator = Operator<TorchDetails>;

const placeOf = ({ code = [] }: TorchOperator) =>
  code.find((each): each is Location => 'path' in each);

/** `relu` and `relu_`, or `conv2d` and `conv3d`, are two operators. */
const familyOf = (id: string) => id.replace(/\d+|_$/g, '');

function isSlip(kernel: TorchOperator, definition: TorchOperator): boolean {
  // The overload or the namespace is the slip.
  if (kernel.name === definition.name) return true;
  if (familyOf(kernel.id) === familyOf(definition.id)) return false;
  const most = Math.min(kernel.name.length, definition.name.length) > 4 ? 2 : 1;
  return distance(kernel.id.toLowerCase(), definition.id.toLowerCase()) <= most;
}

function misspelt(operators: TorchOperator[]): LibraryFault[] {
  const bare = operators.filter(({ details }) => details.schema && details.kernels.length === 0);
  return operators
    .filter(({ details }) => !details.schema)
    .flatMap((kernel) => {
      const meant = bare.find((definition) => isSlip(kernel, definition));
      if (!meant) return [];
      const definedAt = placeOf(meant);
      return {
        about: `misspelt:${kernel.id}`,
        severity: 'warning',
        predicate: `has a kernel for ${kernel.id}, which it does not define, and defines ${meant.id}, which has no kernel. A call of either fails. Give both the same name.`,
        location: placeOf(kernel),
        related: definedAt && [{ message: `${meant.id} is defined here`, location: definedAt }],
      };
    });
}

function undeclaredMutation({
  id,
  details: { schema = '', definedElsewhere },
}: TorchOperator): boolean {
  return !definedElsewhere && schema.endsWith('-> ()') && !schema.slice(id.length).includes('!');
}

function overrides(evidence: LibraryEvidence): LibraryFault[] {
  return sightingsOf(evidence).overrides.map(({ operator, key, winner, loser }) => ({
    about: `override:${operator}:${key}`,
    severity: 'warning',
    predicate: `registers a ${key} kernel for ${operator}, which has one already${loser ? `, from ${placeText(loser)}` : ''}. The later one wins, and the other never runs. Remove one, or give it another key.`,
    location: winner,
  }));
}

export function listingFaults(evidence: LibraryEvidence): LibraryFault[] {
  const operators = evidence.library.operators as TorchOperator[];
  const hints = operators.filter(undeclaredMutation).map((operator): LibraryFault => ({
    about: `no-effect:${operator.id}`,
    severity: 'info',
    predicate: `defines ${operator.id}, which returns nothing and declares no mutation, so torch.compile may drop its calls. If it writes to an argument, mark that as in Tensor(a!).`,
    location: placeOf(operator),
  }));
  return [...misspelt(operators), ...overrides(evidence), ...hints];
}
