import type { RunOutput } from './run';

/** An operator's outputs have only their places, where a model's have names of their own. */
export const isNamedByPlace = ({ name }: RunOutput, index: number) =>
  name.replace(/^output[ _]?/, '') === String(index);
