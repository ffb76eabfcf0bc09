export interface Command {
  readonly executable: string;
  readonly args: readonly string[];
  /** Set on top of the shell's own variables. */
  readonly env: Readonly<Record<string, string>>;
  /** Variables that the shell drops first. */
  readonly unset?: readonly string[];
  /** A folder that goes before the rest of PATH, for this command alone. Not on Windows. */
  readonly pathFirst?: string;
  /** Runs first. If it fails, the shell asks whether to run the command anyway. */
  readonly check?: Command;
}

/** The shell asks this, since on Windows the editor's runtime cannot read the keyboard. */
export const START_ANYWAY = 'Start anyway?';
/** What a Unix shell's line exits with when the answer is no. */
export const DECLINED = 78;

/** Every piece of text in a command but the names of its variables. */
export function textsOf({ executable, args, env, pathFirst, check }: Command): string[] {
  const folders = pathFirst === undefined ? [] : [pathFirst];
  return [executable, ...args, ...Object.values(env), ...folders, ...(check ? textsOf(check) : [])];
}
