export interface Program {
  readonly executable: string;
  readonly args: readonly string[];
}

/** A way to run something on one host. */
export interface Transport {
  /** The program here that runs these words there. None may hold a single quote. Rejects with a `HostProblem`. */
  programFor(words: readonly string[], where: 'pipe' | 'terminal'): Promise<Program>;
}
