import { mkdir, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { ENTRY_KINDS, type EntryKind } from '../../shared/threads';
import { unlessMissing } from '../system/errors';
import { listFolder, readText } from '../system/files';
import { isWithin } from '../system/paths';
import { shortList } from '../system/text';
import { isReadme, isVisible, namesMatching, README, SCHEMA_FILE, THREADS } from './names';
import { holdsCode, isCode, isPlainlyThread } from './recognise';

const MOST_THREADS = 5000;

const byName = (first: string, second: string): number =>
  first.localeCompare(second, 'en', { numeric: true });

/** The `threads/` of one workspace. No path that it gives out leads elsewhere, by name or by link. */
export class ThreadFolder {
  readonly path: string;

  constructor(readonly workspace: string) {
    this.path = join(workspace, THREADS);
  }

  /** A folder with none of a thread's parts, such as an archive, is not one. */
  async names(): Promise<string[]> {
    const all = (await listFolder(this.path)).filter(isVisible).sort(byName);
    if (all.length > MOST_THREADS)
      throw new Error(l10n.t('{0} is over the limit of {1} threads.', this.path, MOST_THREADS));
    const isPart = (name: string): boolean => isReadme(name) || [SCHEMA_FILE, ...ENTRY_KINDS].includes(name);
    // One that cannot be listed is kept, so that it shows with its problem.
    const contents = await Promise.all(
      all.map((name) => listFolder(join(this.path, name)).catch(() => [README])),
    );
    const names = all.filter((_, index) => contents[index]?.some(isPart));
    // Threads can lie among source code, whose own folders have READMEs too.
    if (!all.some((name, index) => isCode(name) && contents[index]?.length === 0)) return names;
    const threads: string[] = [];
    for (const name of names) if (!(await this.isSource(name))) threads.push(name);
    return threads;
  }

  async isSource(name: string): Promise<boolean> {
    const path = join(this.path, name);
    return !(await isPlainlyThread(path)) && (await holdsCode(path));
  }

  async find(typed: string): Promise<string> {
    const names = await this.names();
    const [name, ...others] = namesMatching(typed, names);
    if (name === undefined) {
      const known = names.length > 0 ? l10n.t('There are: {0}.', shortList(names, 20)) : '';
      throw new Error(`${l10n.t('{0} has no thread "{1}".', this.path, typed)} ${known}`.trim());
    }
    if (others.length > 0)
      throw new Error(l10n.t('"{0}" could be any of {1}.', typed, shortList([name, ...others])));
    return name;
  }

  /** It need not exist yet. */
  async pathOf(thread: string, ...parts: string[]): Promise<string> {
    const path = join(this.path, thread, ...parts);
    let real: string | undefined;
    for (let each = path; real === undefined; each = dirname(each))
      real = await unlessMissing(realpath(each));
    if (!isWithin(await realpath(this.path), real))
      throw new Error(l10n.t('{0} leads outside the threads folder.', path));
    return path;
  }

  /** In the letter case that it has on disk. */
  async readmeOf(thread: string): Promise<string> {
    const names = await listFolder(await this.pathOf(thread));
    return names.includes(README) ? README : (names.find(isReadme) ?? README);
  }

  async read(thread: string, file: string): Promise<string | undefined> {
    return readText(await this.pathOf(thread, file));
  }

  /** Oldest first, since names begin or end with a date. */
  async filesOf(thread: string, kind: EntryKind): Promise<string[]> {
    const stem = (name: string): string => name.replace(/\.md$/i, '');
    const names = (await listFolder(await this.pathOf(thread, kind))).filter(isVisible);
    return names.sort((first, second) => byName(stem(first), stem(second)));
  }

  /** What the thread's marker says, which may be no number. */
  async schemaOf(thread: string): Promise<string> {
    return (await this.read(thread, SCHEMA_FILE))?.trim().slice(0, 20) ?? '1';
  }

  async makeFoldersOf(thread: string): Promise<void> {
    for (const kind of ENTRY_KINDS) await mkdir(await this.pathOf(thread, kind), { recursive: true });
  }
}
