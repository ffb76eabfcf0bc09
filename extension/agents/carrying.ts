/** A file that a conversation needs, and its place in another config folder. */
export interface CarriedFile {
  readonly from: string;
  readonly to: string;
  /** Only this many bytes are needed, as of the conversation that it was forked from. */
  readonly length?: number;
  /** The id of the session whose quota readings it holds. */
  readonly readingsOf?: string;
}

/** A conversation can be resumed in another of its config folders, from copies of its files. */
export interface AccountsCapability {
  /** The transcript is last, so that nothing can be resumed before it has all that it needs. */
  filesToCarry(sessionId: string, fromHome: string, toHome: string): Promise<CarriedFile[]>;
  /** It keeps no index by position into its files, so another version may take the place of one. */
  readonly mayReplace: boolean;
  /** With one of these, it keeps the first account's login or files, whatever its config folder. */
  readonly tyingVariables: readonly string[];
  /** The file of that config folder which its flags name. */
  profileIn?(homeFolder: string, flags: readonly string[]): string | undefined;
}
