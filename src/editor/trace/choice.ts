// What the user chose to trace, in a form that is remembered for Repeat.
import * as z from 'zod/mini';
import { InputError } from '../../data/input-error';
import type { Folder } from '../../engine';
import type { LaunchConfiguration } from './launch-configuration';

/** A configuration is remembered by name, so that a repeat follows edits to launch.json. */
const named = z.object({
  name: z.string(),
  folder: z.optional(z.string()),
  /** Which of those with this name it is, and how many there are. */
  among: z.optional(z.tuple([z.number(), z.number()])),
  /** The file that was active, if the configuration uses it. */
  file: z.optional(z.string()),
});
export const choiceShape = z.union([z.object({ typed: z.string() }), named]);
export type Choice = z.infer<typeof choiceShape>;
type Named = z.infer<typeof named>;

export interface Offer {
  configuration: LaunchConfiguration;
  folder?: Folder;
}

const namesakes = (offers: Offer[], { name, folder }: Named) =>
  offers.filter((each) => each.configuration.name === name && each.folder?.path === folder);

export function choiceOf(offer: Offer, offers: Offer[], activeFile: string | undefined): Named {
  const choice = { name: offer.configuration.name, folder: offer.folder?.path };
  const alike = namesakes(offers, choice);
  const usesFile = /\$\{(file|relativeFile)/.test(JSON.stringify(offer.configuration));
  return {
    ...choice,
    among: alike.length > 1 ? [alike.indexOf(offer), alike.length] : undefined,
    file: usesFile ? activeFile : undefined,
  };
}

export function offerFor(choice: Named, offers: Offer[]): Offer {
  const alike = namesakes(offers, choice);
  const [index, count] = choice.among ?? [0, 1];
  const offer = alike.length === count ? alike[index] : undefined;
  if (offer) return offer;
  throw new InputError(
    alike.length === 0
      ? `There is no launch configuration "${choice.name}".`
      : `The launch configurations named "${choice.name}" have changed. Choose one from the list.`,
  );
}
