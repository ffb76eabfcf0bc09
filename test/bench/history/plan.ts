import { type Dice, times } from './dice';
import type { Filler } from './filler';

export const NEEDLE = 'kilimanjaro-axolotl';

const SESSION_COUNT = 2000;
const GIANT_BYTES = 200_000_000;
const NEWEST = Date.UTC(2026, 0, 15);
const DAY_MS = 24 * 60 * 60 * 1000;
const PARENT_FOLDERS = ['code', 'forks', 'Client Work', 'code/shop-worktrees', 'công việc'];

export type Quirk = 'giant' | 'hugeFirstLine' | 'hugeLastLine' | 'tornLastLine' | 'openQuestion';

/** By place in each hundred sessions. None falls on a Codex session. */
const QUIRKS: Partial<Record<number, Quirk>> = {
  10: 'hugeFirstLine',
  11: 'hugeLastLine',
  12: 'tornLastLine',
  13: 'openQuestion',
};

export interface SessionPlan {
  readonly agent: 'claude' | 'codex';
  readonly id: string;
  readonly cwd: string;
  readonly branch: string;
  readonly startedAt: number;
  readonly modifiedAt: number;
  /** Turns are written until the transcript is this long. */
  readonly bytes: number;
  readonly firstPrompt: string;
  readonly generatedTitle?: string;
  readonly userTitle?: string;
  readonly quirk?: Quirk;
  /** Where the last turn holds the needle. Only what was said is a hit. */
  readonly needle?: 'said' | 'toolOutput';
}

/** The records of one transcript. */
export interface Script {
  /** From the home folder. */
  readonly file: string;
  opening(): object[];
  turn(bytesSoFar: number): object[];
  ending(): object[];
}

/** Half a year of a heavy user: four Claude sessions to each of Codex, most of them in a few projects. */
export function planSessions(dice: Dice, filler: Filler): SessionPlan[] {
  const projects = times(60, (index) => `/home/ada/${dice.oneOf(PARENT_FOLDERS)}/project-${index}`);
  return times(SESSION_COUNT, (index): SessionPlan => {
    const agent = index % 5 === 4 ? 'codex' : 'claude';
    const giant = index === 0;
    const modifiedAt = NEWEST - Math.round(dice.fraction() ** 2 * (index < 10 ? 0.001 : 180) * DAY_MS);
    return {
      agent,
      id: dice.uuid(),
      cwd: projects[Math.floor(dice.fraction() ** 3 * projects.length)] as string,
      branch: dice.chance(0.7) ? 'main' : `topic/${dice.hex(2)}`,
      startedAt: modifiedAt - dice.size({ median: DAY_MS / 24, spread: 1.2, most: 7 * DAY_MS }),
      modifiedAt,
      bytes: giant ? GIANT_BYTES : dice.size({ median: 100_000, spread: 1.6, most: 30_000_000 }),
      firstPrompt: filler.words(4 + dice.below(6)),
      generatedTitle: dice.chance(0.8) ? filler.words(5) : undefined,
      userTitle: agent === 'claude' && dice.chance(0.1) ? `mine-${dice.hex(2)}` : undefined,
      quirk: giant ? 'giant' : QUIRKS[index % 100],
      needle: index % 97 === 0 ? 'said' : index % 97 === 50 ? 'toolOutput' : undefined,
    };
  });
}

/** The prompt and the tool output of the turn that holds the needle. */
export function needleTurn({ needle }: SessionPlan): [prompt: string, output: string] {
  return needle === 'said' ? [`who calls ${NEEDLE.toUpperCase()}?`, 'nobody'] : ['list them', NEEDLE];
}

/** Rising times that stay within the session. */
export function timestamps({ startedAt, modifiedAt }: SessionPlan): () => string {
  let ticks = 0;
  return () => new Date(Math.min(modifiedAt, startedAt + 3000 * ticks++)).toISOString();
}
