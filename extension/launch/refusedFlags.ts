import { realpath, stat } from 'node:fs/promises';
import which from 'which';
import { flagsNamedIn, nameOfFlag, type Refusal, type TerminalAgent } from '../agents';
import { type Ended, runProgram } from '../system/runProgram';

interface Parts {
  readonly userHome: string;
  readonly platform: NodeJS.Platform;
  readonly env: NodeJS.ProcessEnv;
}

/** An agent as one terminal runs it. An organization's settings may come with the login in its config folder. */
export interface Installed {
  readonly agent: TerminalAgent;
  readonly executable: string;
  /** The value of its home variable. */
  readonly home?: string;
}

const ANSWER_WITHIN_MS = 10_000;
/** A shell can take a second to start, and its aliases seldom change. */
const TRUST_SHELL_MS = 300_000;

/** Learns which of the flags that we add an installed agent would exit on. Each binary is asked once. */
export class RefusedFlags {
  readonly #known = new Map<string, Promise<Refusal[]>>();
  readonly #added = new Map<string, { readonly at: number; readonly words: Promise<string[] | undefined> }>();

  constructor(private readonly parts: Parts) {}

  /** An agent that gives no answer is taken to refuse none, and the launch will show. */
  async of(installed: Installed): Promise<Refusal[]> {
    const key = JSON.stringify([installed.agent.id, installed.home, await stampOf(installed.executable)]);
    const asking = this.#known.get(key) ?? this.#try(installed, installed.agent.trial.flags).catch(() => []);
    this.#known.set(key, asking);
    const found = await asking;
    return installed.agent.trial.complete?.(found, this.parts.platform) ?? found;
  }

  /** What the user's alias adds to a command. Undefined if that cannot be known. */
  wordsAddedTo(executable: string): Promise<string[] | undefined> {
    const known = this.#added.get(executable);
    if (known && Math.abs(Date.now() - known.at) < TRUST_SHELL_MS) return known.words;
    const words = import('./wrappers')
      .then(({ wordsAddedTo }) => wordsAddedTo(executable, this.parts))
      .catch(() => undefined);
    this.#added.set(executable, { at: Date.now(), words });
    return words;
  }

  /** Settings can change, and so can what a version manager's shim runs. */
  forget(): void {
    this.#known.clear();
    this.#added.clear();
  }

  /** An agent complains of one flag at a time. */
  async #try(installed: Installed, flags: readonly string[]): Promise<Refusal[]> {
    const { command, policyComplaint, listsFlags } = installed.agent.trial;
    if (flags.length === 0) return [];
    if (listsFlags) {
      const { code, stdout, stderr } = await askAgent(installed, command, this.parts);
      const unlisted = code === 0 ? flags.filter((word) => !names(stdout + stderr, word)) : [];
      return unlisted.map((word) => ({ flag: nameOfFlag(word), cause: 'version' }));
    }
    const { code, stderr } = await askAgent(installed, [...flags, ...command], this.parts);
    // The lines after the first may list what it does take.
    const complaint = stderr.split('\n').find((line) => flags.some((word) => names(line, word)));
    if (!code || complaint === undefined) return [];
    const cause = policyComplaint?.test(complaint) ? 'policy' : 'version';
    const refused = flags.filter((word) => names(complaint, word));
    const others = flags.filter((word) => !refused.includes(word));
    return [
      ...refused.map((word): Refusal => ({ flag: nameOfFlag(word), cause })),
      ...(await this.#try(installed, others)),
    ];
  }
}

/** In the user's home, so that no project's settings or programs play a part. */
export function askAgent(
  { agent, executable, home }: Installed,
  args: readonly string[],
  { userHome, env }: Pick<Parts, 'userHome' | 'env'>,
): Promise<Ended> {
  const dropped = Object.fromEntries(agent.inheritedVariables.map((name) => [name, undefined]));
  return runProgram(executable, args, {
    cwd: userHome,
    env: { ...env, ...dropped, [agent.homeVariable]: home },
    timeoutMs: ANSWER_WITHIN_MS,
  });
}

function names(line: string, word: string): boolean {
  return flagsNamedIn(line).includes(nameOfFlag(word));
}

/** Changes when the program is updated. */
async function stampOf(executable: string): Promise<unknown> {
  try {
    const file = await realpath(await which(executable));
    const { size, ctimeMs } = await stat(file);
    return [file, size, ctimeMs];
  } catch {
    return executable;
  }
}
