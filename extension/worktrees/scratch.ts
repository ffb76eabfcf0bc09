import { randomBytes } from 'node:crypto';
import { chmod, mkdir, readdir, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import * as z from 'zod';
import { hasCode, type ReportError, unlessMissing } from '../system/errors';
import { isFolder, listFolder, readText, writePrivate, writtenAt } from '../system/files';
import { formatJson, tryParseJson } from '../system/json';
import { Origin } from '../system/origin';
import { isAlive, ownProcessId, type Processes } from '../system/processes';
import { killFamily } from '../system/processes/kill';
import { coalesce } from '../system/scheduling';
import { isAbandoned, thisMachine, whence } from '../system/thisMachine';
import { git, gitLine } from './git';
import { worktreesFolderOf } from './names';

// A scratch checkout shares the repository's objects, settings and hooks through `commondir`, as a worktree does.
// Its Git folder is not in `.git/worktrees`, so nothing lists it, and deleting two folders removes all of it.

const ProcessId = z.object({ pid: z.int().positive(), start: z.number() });
const Folder = z.string().refine(isAbsolute);
/** Saved before anything is made, for whoever clears up after a crash. */
const Trace = z.object({
  ...Origin.shape,
  owner: ProcessId,
  home: Folder,
  common: Folder,
  running: ProcessId.optional(),
});
type Trace = z.infer<typeof Trace>;

export interface Scratch {
  readonly folder: string;
  /** Notes a process that runs in it, which would outlive a crash. */
  readonly noteProcess: (pid: number) => Promise<void>;
}

interface Parts {
  readonly dataFolder: string;
  readonly processes: Processes;
  readonly reportError: ReportError;
}

/** Checkouts that last for one check. */
export class Scratches {
  readonly #traces: string;

  constructor(private readonly parts: Parts) {
    this.#traces = join(parts.dataFolder, 'scratch');
  }

  async use<Result>(
    repository: string,
    commit: string,
    work: (scratch: Scratch) => Promise<Result>,
  ): Promise<Result> {
    const { processes, reportError } = this.parts;
    await this.sweep();
    const id = randomBytes(4).toString('hex');
    const trace = {
      ...thisMachine(),
      owner: await ownProcessId(processes),
      // Beside the worktrees, so that a relative path in a command leads to the same place.
      home: worktreesFolderOf(repository),
      common: resolve(repository, await gitLine(repository, 'rev-parse', '--git-common-dir')),
    };
    const save = (saved: Trace): Promise<void> => writePrivate(this.#fileOf(id), formatJson(saved));
    await save(trace);
    try {
      return await work({
        folder: await checkOut(id, trace, commit),
        noteProcess: async (pid) => save({ ...trace, running: await processes.find(pid) }),
      });
    } finally {
      await this.#remove(id, trace).catch(reportError);
    }
  }

  /** Removes those of windows that have died, and ends what still runs in them. Never rejects. */
  readonly sweep = coalesce(async () => {
    const { reportError } = this.parts;
    for (const name of (await listFolder(this.#traces).catch(reportError)) ?? []) {
      const id = /^([\da-f]{8})\.json$/.exec(name)?.[1];
      if (id !== undefined) await this.#removeIfLeft(id).catch(reportError);
    }
  });

  async #removeIfLeft(id: string): Promise<void> {
    const { processes } = this.parts;
    const trace = tryParseJson(Trace, (await readText(this.#fileOf(id))) ?? '');
    if (!trace) return;
    const savedAt = await writtenAt(this.#fileOf(id));
    const from = whence(trace, savedAt);
    if (from === 'elsewhere' && !isAbandoned(savedAt)) return;
    if (from === 'here') {
      if (await isAlive(processes, trace.owner)) return;
      if (trace.running && (await isAlive(processes, trace.running)))
        await killFamily(processes, trace.running.pid);
    }
    await this.#remove(id, trace);
  }

  async #remove(id: string, trace: Trace): Promise<void> {
    for (const folder of foldersOf(id, trace)) {
      await removeFolder(folder);
      // It stays if it holds anything else.
      await rmdir(dirname(folder)).catch(() => undefined);
    }
    await rm(this.#fileOf(id), { force: true });
  }

  #fileOf(id: string): string {
    return join(this.#traces, `${id}.json`);
  }
}

/**
 * The checkout is not hidden, since Express and others serve no file below a folder that starts with a dot. The Git
 * folder is in the repository's, so that `includeIf gitdir` applies.
 */
function foldersOf(id: string, { home, common }: Trace): [files: string, gitFolder: string] {
  return [join(home, `check-${id}`), join(common, 'ai-workspace-checks', id)];
}

async function checkOut(id: string, trace: Trace, commit: string): Promise<string> {
  const [folder, gitFolder] = foldersOf(id, trace);
  for (const each of [folder, gitFolder]) await mkdir(each, { recursive: true });
  await writeFile(join(gitFolder, 'commondir'), '../..\n');
  await writeFile(join(gitFolder, 'gitdir'), `${join(folder, '.git')}\n`);
  await writeFile(join(gitFolder, 'HEAD'), `${commit}\n`);
  await writeFile(join(folder, '.git'), `gitdir: ${gitFolder}\n`);
  // A reftable repository keeps each checkout's HEAD in a table.
  if (await isFolder(join(trace.common, 'reftable'))) {
    await mkdir(join(gitFolder, 'reftable'));
    await git(folder, 'update-ref', '--no-deref', 'HEAD', commit);
  }
  await git(folder, 'read-tree', '-m', '-u', '--no-recurse-submodules', 'HEAD');
  return folder;
}

/** Follows no link. */
async function removeFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 5 });
  await remove().catch(async (error: unknown) => {
    // Some build tools leave read-only folders.
    if (!hasCode(error, 'EACCES')) throw error;
    await makeWritable(folder);
    await remove();
  });
}

async function makeWritable(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true }))
    if (entry.isDirectory()) await unlessMissing(makeWritable(join(folder, entry.name)));
}
