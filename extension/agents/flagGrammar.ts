/** The flags that an agent takes, by what follows each. */
export interface FlagGrammar {
  /** Short and alternative spellings, each with its long name. */
  readonly aliases: ReadonlyMap<string, string>;
  readonly switches: readonly string[];
  readonly oneValue: readonly string[];
  readonly optionalValue: readonly string[];
  readonly manyValues: readonly string[];
  /** Those whose value is the path of something to read, unless it is JSON. */
  readonly paths: readonly string[];
  /** Those whose value never holds a space. */
  readonly oneWord: readonly string[];
}
