const keptBytes = 4096;
const keptLines = 30;

/** The end of a stream of any length. */
export class OutputTail {
  total = 0;
  private tail: Buffer = Buffer.alloc(0);

  add(chunk: Buffer): void {
    this.total += chunk.length;
    this.tail = Buffer.concat([this.tail, chunk.subarray(-keptBytes)]).subarray(-keptBytes);
  }

  text(): string {
    const lines = this.tail.toString().trimEnd().split('\n');
    const cut = this.total > keptBytes || lines.length > keptLines;
    return (cut ? '…' : '') + lines.slice(-keptLines).join('\n');
  }
}

export function tailOf(text: string): string {
  const tail = new OutputTail();
  tail.add(Buffer.from(text));
  return tail.text();
}
