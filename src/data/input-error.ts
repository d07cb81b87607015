/** The job cannot be done as asked. The message is written for the user, who can put it right. */
export class InputError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
