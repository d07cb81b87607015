import { outputDivider } from '../../data/kernel';

/** Of each end of a section. A sanitizer's report is a few kilobytes long. */
const keptCharacters = 64 * 1024;
/** Once the sections hold this much, each further one keeps far less. */
const ampleCharacters = 16 * 2 ** 20;
const fewCharacters = 1024;

/** What a child printed, cut at each divider. */
export class OutputSections {
  private readonly finished: string[] = [];
  private current = '';
  private held = 0;

  add(chunk: Buffer): void {
    // One character for each byte, so that a character cut between two chunks is not spoilt.
    const parts = (this.current + chunk.toString('latin1')).split(outputDivider);
    this.current = shortened(parts.pop() ?? '', keptCharacters);
    for (const part of parts) {
      const kept = shortened(part, this.held < ampleCharacters ? keptCharacters : fewCharacters);
      this.held += kept.length;
      this.finished.push(kept);
    }
  }

  texts(): string[] {
    return [...this.finished, this.current].map((text) => Buffer.from(text, 'latin1').toString());
  }
}

function shortened(text: string, kept: number): string {
  if (text.length <= 2 * kept) return text;
  // A copy, since a slice would keep the whole text alive.
  const ends = `${text.slice(0, kept)}\n${text.slice(-kept)}`;
  return Buffer.from(ends, 'latin1').toString('latin1');
}
