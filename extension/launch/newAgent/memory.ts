import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { Documents, jsonFilesIn } from '../../system/documents';
import type { ReportError } from '../../system/errors';
import { Setup } from './setup';

/** `window` is the folder that the window had open. */
const Used = Setup.extend({ window: z.string().optional() }).loose();
export type UsedSetup = Setup & { readonly window?: string };

const Memory = z.looseObject({ version: z.int().positive(), used: z.array(Used) });
const ID = 'new-agent';
const KEPT = 100;

/** What New Agent was last given, the latest first. It holds no task. */
export class SetupMemory {
  readonly #file: Documents<z.infer<typeof Memory>>;

  constructor(
    dataFolder: string,
    private readonly reportError: ReportError,
  ) {
    const kind = {
      schema: Memory,
      empty: { version: 1, used: [] },
      ...jsonFilesIn(dataFolder),
    };
    this.#file = new Documents(kind, reportError);
  }

  /** Neither this nor `add` rejects, since an agent can be started without them. */
  async read(): Promise<readonly UsedSetup[]> {
    return (await this.#file.read(ID).catch(this.reportError))?.used ?? [];
  }

  async add(setup: Setup, window: string | undefined): Promise<void> {
    // The next task gets a worktree of its own, and not this one's.
    const latest = { ...setup, worktree: setup.worktree !== false, ...(window !== undefined && { window }) };
    await this.#file
      .update(ID, (memory) => ({
        ...memory,
        used: [latest, ...memory.used.filter((each) => !isDeepStrictEqual(each, latest))].slice(0, KEPT),
      }))
      .catch(this.reportError);
  }
}
