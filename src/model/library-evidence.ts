export interface LibraryEvidence {
  path: string;
}
