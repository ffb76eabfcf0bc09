import { dirname, isAbsolute, relative, sep } from 'node:path';
import { findCheckout } from '../system/git';
import { fieldsOf, git, gitLine, runGit, runGitForBytes } from '../worktrees/git';
import { textIn } from './workingFile';

/** So many committed files are read at once. */
const BATCH = 500;

export const [PLAIN, EXECUTABLE, LINK] = ['100644', '100755', '120000'];

export interface Entry {
  readonly mode: string;
  readonly hash: string;
  /** In the index: Git has been told to overlook its changes. */
  readonly isHidden?: boolean;
}

/** Git's side of one checkout. Its methods take whole paths. */
export class Repository {
  constructor(readonly root: string) {}

  /** As Git spells it. */
  nameOf(path: string): string {
    return relative(this.root, path).split(sep).join('/');
  }

  /** Undefined before the first commit. */
  async head(): Promise<string | undefined> {
    const { yes, output } = await runGit(this.root, ['rev-parse', '-q', '--verify', 'HEAD'], {
      maySayNo: true,
    });
    return yes ? output.trim() : undefined;
  }

  /** By name, the files of the last commit or of the index. */
  async entries(of: 'commit' | 'index'): Promise<Map<string, Entry>> {
    if (of === 'commit' && !(await this.head())) return new Map();
    const args = of === 'commit' ? ['ls-tree', '-rz', 'HEAD'] : ['ls-files', '-svz'];
    const lines = fieldsOf((await runGit(this.root, args)).output);
    return new Map(
      lines.map((line) => {
        const [, tag = '', mode = '', hash = '', name = ''] =
          /^(\D*)(\d+) (?:[a-z]+ )?(\w+)[^\t]*\t(.*)$/s.exec(line) ?? [];
        return [name, { mode, hash, isHidden: /^[Sa-z]/.test(tag) }];
      }),
    );
  }

  /** By path, as the last commit stores them. What is not there, or is not text, is left out. */
  async storedTexts(paths: readonly string[]): Promise<Map<string, string>> {
    const texts = new Map<string, string>();
    const all = paths.filter((path) => !/[\r\n]/.test(path));
    for (let from = 0; from < all.length; from += BATCH) {
      const batch = all.slice(from, from + BATCH);
      const input = batch.map((path) => `HEAD:${this.nameOf(path)}\n`).join('');
      const { output } = await runGitForBytes(this.root, ['cat-file', '--batch'], { input });
      let at = 0;
      for (const path of batch) {
        const start = output.indexOf('\n', at) + 1;
        const [, type, size] = /^\w+ (\w+) (\d+)\n$/.exec(output.toString('latin1', at, start)) ?? [];
        at = size === undefined ? start : start + Number(size) + 1;
        if (type === 'blob') texts.set(path, output.toString('utf8', start, at - 1));
      }
    }
    return texts;
  }

  /** As a checkout would write it, unless that adds carriage returns which the working file does without. */
  async textOf(entry: Entry, path: string, working: string | undefined): Promise<string> {
    const args = ['cat-file', '--filters', `--path=${this.nameOf(path)}`, entry.hash];
    const text = textIn((await runGitForBytes(this.root, args)).output);
    if (!text.includes('\r\n') || working === undefined || working.includes('\r\n')) return text;
    return (await this.storedText(entry)).includes('\r\n') ? text : text.replaceAll('\r\n', '\n');
  }

  storedText({ hash }: Entry): Promise<string> {
    return git(this.root, 'cat-file', 'blob', hash);
  }

  /** Through the filters and the line-end rules for its path, unless `isVerbatim`. Returns its hash. */
  async store(text: string, path: string, isVerbatim: boolean): Promise<string> {
    const args = [
      'hash-object',
      '-w',
      '--stdin',
      isVerbatim ? '--no-filters' : `--path=${this.nameOf(path)}`,
    ];
    return (await runGit(this.root, args, { input: text })).output.trim();
  }

  /** When it was last committed, or last `added`, in epoch milliseconds and rounded up to the second. */
  async committedAt(path: string, only?: 'added'): Promise<number | undefined> {
    const filter = only ? ['--diff-filter=A'] : [];
    const args = ['log', '-1', '--no-show-signature', '--format=%ct', ...filter, 'HEAD'];
    const seconds = await gitLine(this.root, ...args, '--', `:(literal)${this.nameOf(path)}`);
    return seconds ? Number(seconds) * 1000 + 999 : undefined;
  }

  /** Whether any commit of the file has had this text. */
  async hasHad(path: string, text: string): Promise<boolean> {
    const args = ['log', '-1', '--no-show-signature', '--format=%H', `-S${text.slice(0, 200)}`, 'HEAD'];
    return (await gitLine(this.root, ...args, '--', `:(literal)${this.nameOf(path)}`)) !== '';
  }

  /** The names of the files that differ from the last commit, or are new and not ignored. */
  async uncommitted(): Promise<string[]> {
    const flags = ['-z', '--porcelain', '--untracked-files=all', '--no-renames'];
    const entries = fieldsOf((await runGit(this.root, ['status', ...flags])).output);
    return [...new Set(entries.map((entry) => entry.slice(3)))];
  }

  async ignoredAmong(paths: readonly string[]): Promise<Set<string>> {
    // A name that begins with a colon would be read as a pattern.
    const byName = new Map(paths.map((path) => [`./${this.nameOf(path)}`, path]));
    const input = [...byName.keys()].join('\0');
    const { output } = await runGit(this.root, ['check-ignore', '-z', '--stdin'], { input, maySayNo: true });
    return new Set(fieldsOf(output).flatMap((name) => byName.get(name) ?? []));
  }
}

/** Finds the checkouts of many files without a process. Paths are real ones. */
export class Repositories {
  readonly #byFolder = new Map<string, Promise<Repository | undefined>>();
  readonly #byRoot = new Map<string, Repository>();

  ofFile(path: string): Promise<Repository | undefined> {
    return this.ofFolder(dirname(path));
  }

  ofFolder(folder: string): Promise<Repository | undefined> {
    const found = this.#byFolder.get(folder) ?? this.#find(folder);
    this.#byFolder.set(folder, found);
    return found;
  }

  async #find(folder: string): Promise<Repository | undefined> {
    const root = isAbsolute(folder) ? (await findCheckout(folder).catch(() => undefined))?.root : undefined;
    // Git's own files are in no checkout.
    if (root === undefined || relative(root, folder).split(sep).includes('.git')) return undefined;
    if (!this.#byRoot.has(root)) this.#byRoot.set(root, new Repository(root));
    return this.#byRoot.get(root);
  }
}
