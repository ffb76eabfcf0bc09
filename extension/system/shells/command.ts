export interface Command {
  readonly executable: string;
  readonly args: readonly string[];
  /** Set on top of the shell's own variables. */
  readonly env: Readonly<Record<string, string>>;
}

/** Every piece of text in a command but the names of its variables. */
export function textsOf({ executable, args, env }: Command): string[] {
  return [executable, ...args, ...Object.values(env)];
}
