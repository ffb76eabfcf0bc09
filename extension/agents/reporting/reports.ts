import { rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../../system/errors';
import { isFile, listFolder, writtenAt } from '../../system/files';
import { tryReadJson } from '../../system/json';
import { isSameFolder } from '../../system/paths';
import { isAbandoned, isReplaced, kernelStart, upSince, whence } from '../../system/thisMachine';
import type { LiveSession, Scan, SessionChoice } from '../agent';
import type { Home } from '../archive';
import type { HomeParts } from '../descriptor';
import { QUIET_MS } from '../logs';
import { endOfReply, titleFrom } from '../words';
import { wasWrittenBy } from '../writer';
import { REPORT_NAME } from './protocol';
import { Report, type Shown } from './report';

interface Reading {
  readonly session?: LiveSession;
  readonly otherHome?: string;
  readonly elsewhere?: readonly [id: string, reportedAt: number];
  readonly left: Readonly<Record<string, number>>;
}

/** The sessions that our plugins report of one config folder. */
export class Reports {
  #sessions: readonly LiveSession[] = [];

  constructor(
    private readonly home: Home,
    private readonly parts: HomeParts,
  ) {}

  async scan(): Promise<Scan> {
    const { reportsFolder } = this.parts;
    const all = await listFolder(reportsFolder);
    const names = all.filter((name) => REPORT_NAME.test(name));
    const leftovers = all.filter((name) => isLeftover(name, names));
    await Promise.allSettled(leftovers.map((name) => removeIfOld(join(reportsFolder, name))));
    const readings = (await Promise.all(names.map((name) => this.#read(join(reportsFolder, name))))).flat();
    this.#sessions = readings.flatMap(({ session }) => session ?? []);
    const left = readings.flatMap((reading) => Object.entries(reading.left)).sort((a, b) => a[1] - b[1]);
    return {
      sessions: this.#sessions,
      left: Object.fromEntries(left),
      elsewhere: Object.fromEntries(readings.flatMap(({ elsewhere }) => (elsewhere ? [elsewhere] : []))),
      otherHomes: readings.flatMap(({ otherHome }) => otherHome ?? []),
      watch: [],
      crowdedFolders: [reportsFolder],
    };
  }

  /** Those of the last scan. */
  listChoices(): SessionChoice[] {
    return this.#sessions.map(({ id, cwd, name, activeAt, conversation }) => ({
      id,
      cwd,
      title: name,
      activeAt,
      recorded: conversation !== undefined,
    }));
  }

  async #read(file: string): Promise<Reading[]> {
    const { processes, platform } = this.parts;
    const report = await tryReadJson(Report, file);
    if (!report) return [];
    const { writer, shown, left, origin = {} } = report;
    const reportedAt = await writtenAt(file);
    const from = whence(origin, reportedAt);
    // Only its own machine can find that it has ended.
    if (from === 'elsewhere' && !isAbandoned(reportedAt) && !(await isFile(endMarkOf(file)))) {
      if (shown && isReplaced(origin, reportedAt)) return [{ left: { ...left, [shown.id]: upSince() } }];
      return [{ left, elsewhere: shown && [shown.id, reportedAt] }];
    }
    const process = from === 'here' ? await processes.find(writer.pid) : undefined;
    const isRunning = process && wasWrittenBy(writer, process, platform);
    const endedAt = isRunning ? undefined : await endOf(file);
    if (!(await isSameFolder(report.homeFolder, this.home.folder)))
      return isRunning ? [{ left: {}, otherHome: report.homeFolder }] : [];
    if (!shown) return [{ left }];
    if (endedAt !== undefined)
      return [{ left: { ...left, [shown.id]: Math.min(endedAt, await latestWriteOf(file, shown)) } }];
    // A plugin's own process can outlive a killed agent.
    if (!(await processes.find(report.pid))) return [{ left }];
    return [{ left, session: this.#describe(report, shown) }];
  }

  #describe({ pid, extrasFolder }: Report, { recorded, mode, ...shown }: Shown): LiveSession {
    const { name, lastReply } = shown;
    return {
      ...shown,
      agent: this.home.agent,
      homeFolder: this.home.folder,
      owner: { kind: 'interactive', pid },
      extrasFolder,
      name: titleFrom(name),
      lastReply: lastReply && { ...lastReply, text: endOfReply(lastReply.text) },
      conversation: recorded ? { mode } : undefined,
    };
  }
}

/** A write that was cut off, or the mark of a report that another window was just deleting. */
function isLeftover(name: string, reports: readonly string[]): boolean {
  const report = name.replace(/\.(part|ended)$/, '');
  return REPORT_NAME.test(report) && (name.endsWith('.part') || !reports.includes(report));
}

async function removeIfOld(file: string): Promise<void> {
  if (Date.now() - (await stat(file)).mtimeMs > QUIET_MS) await rm(file);
}

/** An end can be found long after it came, and the conversation may have been resumed by hand in between. */
async function latestWriteOf(file: string, { activity }: Shown): Promise<number> {
  const reportedAt = (await unlessMissing(stat(file)))?.mtimeMs ?? Infinity;
  if (activity?.state === 'idle' || activity?.state === 'error') return reportedAt;
  const bootedAt = kernelStart();
  return reportedAt < bootedAt ? bootedAt : Infinity;
}

const endMarkOf = (report: string): string => `${report}.ended`;

/** When a report's writer was first found gone. The report is deleted once its transcript is too old to seem live. */
async function endOf(file: string): Promise<number> {
  const mark = endMarkOf(file);
  // Another window may be doing the same, and a full disk must not hide the sessions that run.
  await writeFile(mark, '', { flag: 'wx', mode: 0o600 }).catch(() => undefined);
  const endedAt = (await unlessMissing(stat(mark)))?.mtimeMs ?? Date.now();
  if (Math.abs(Date.now() - endedAt) > QUIET_MS)
    await Promise.allSettled([file, mark].map((each) => rm(each)));
  return endedAt;
}
