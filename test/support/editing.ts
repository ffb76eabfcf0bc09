// Played agents that edit real files, and record that as the real ones do.
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { structuredPatch } from 'diff';
import { claude, codex, jsonLines, rolloutFile } from './transcripts';

const patchOf = (before: string, after: string, context: number) =>
  structuredPatch('', '', before, after, '', '', { context }).hunks;
const withoutReturns = (text: string) => text.replaceAll('\r\n', '\n');
const forDisplay = (text: string) =>
  withoutReturns(text).replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));

/** A `toolUseResult` of Edit. `isLarge` leaves the original out, as past 10,000 characters. */
export function claudeResult(
  filePath,
  before,
  after,
  oldString,
  newString,
  isLarge = before.length > 10_000,
) {
  return {
    filePath,
    oldString: withoutReturns(oldString),
    newString: withoutReturns(newString),
    originalFile: isLarge ? null : withoutReturns(before),
    structuredPatch: patchOf(forDisplay(before), forDisplay(after), 3),
    replaceAll: false,
  };
}

/** The same of Write. */
export function claudeWritten(filePath, before, content, isLarge = before?.length > 10_000) {
  if (before === undefined)
    return { type: 'create', filePath, content, structuredPatch: [], originalFile: null };
  const { originalFile, structuredPatch } = claudeResult(filePath, before, content, '', '', isLarge);
  return { type: 'update', filePath, content, originalFile, structuredPatch };
}

export function unifiedDiff(before: string, after: string): string {
  return patchOf(before, after, 1)
    .map(({ oldStart, oldLines, newStart, newLines, lines }) =>
      [`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`, ...lines, ''].join('\n'),
    )
    .join('');
}

export function writeText(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

export const numbered = (count: number, spell = (n: number) => `line ${n}\n`) =>
  Array.from({ length: count }, (_, index) => spell(index + 1)).join('');

abstract class Editing {
  readonly id = randomUUID();
  abstract readonly transcript: string;

  constructor(
    protected readonly home: string,
    protected readonly cwd: string,
  ) {}

  record(...records: object[]): void {
    mkdirSync(dirname(this.transcript), { recursive: true });
    const timestamp = new Date().toISOString();
    appendFileSync(
      this.transcript,
      jsonLines(records.map((record) => ({ ...record, timestamp, cwd: this.cwd }))),
    );
  }

  protected textOf(name: string): string | undefined {
    return existsSync(resolve(this.cwd, name)) ? readFileSync(resolve(this.cwd, name), 'utf8') : undefined;
  }

  protected put(name: string, text: string): void {
    writeText(resolve(this.cwd, name), text);
  }
}

export class EditingClaude extends Editing {
  readonly transcript = join(this.home, '.claude', 'projects', 'shop', `${this.id}.jsonl`);

  prompt(text = 'Go on', fields = {}): this {
    this.record(claude.user(text, { uuid: randomUUID(), ...fields }));
    return this;
  }

  edit(name: string, old: string, text: string): this {
    const before = this.textOf(name);
    if (!before.includes(old)) throw new Error(`${name} lacks ${old}`);
    const after = before.replace(old, () => text);
    this.put(name, after);
    return this.call('Edit', claudeResult(resolve(this.cwd, name), before, after, old, text));
  }

  write(name: string, text: string): this {
    const done = claudeWritten(resolve(this.cwd, name), this.textOf(name), text);
    this.put(name, text);
    return this.call('Write', done);
  }

  /** As before its first edit of a file. */
  backUp(name: string): this {
    const backupFileName = `${randomUUID()}@v1`;
    writeText(join(this.home, '.claude', 'file-history', this.id, backupFileName), this.textOf(name));
    this.record({ type: 'file-history-delta', trackingPath: name, backup: { backupFileName } });
    return this;
  }

  call(tool: string, toolUseResult: unknown, input = {}): this {
    const id = randomUUID();
    this.record(claude.call(id, tool, input), { ...claude.result(id, 'Done'), toolUseResult });
    return this;
  }
}

export class EditingCodex extends Editing {
  readonly transcript = rolloutFile(join(this.home, '.codex'), this.id);

  prompt(text = 'Go on'): this {
    if (!existsSync(this.transcript)) this.record(codex.meta(this.id, { cwd: this.cwd }));
    this.record(codex.event({ type: 'task_started', turn_id: randomUUID() }), codex.user(text));
    return this;
  }

  edit(name: string, old: string, text: string, movedTo?: string): this {
    const before = this.textOf(name);
    if (!before.includes(old)) throw new Error(`${name} lacks ${old}`);
    const after = before.replace(old, () => text);
    if (movedTo) rmSync(join(this.cwd, name));
    this.put(movedTo ?? name, after);
    const move_path = movedTo ? join(this.cwd, movedTo) : null;
    return this.#patched(name, { type: 'update', unified_diff: unifiedDiff(before, after), move_path });
  }

  add(name: string, content: string): this {
    this.put(name, content);
    return this.#patched(name, { type: 'add', content });
  }

  delete(name: string): this {
    const content = this.textOf(name);
    rmSync(join(this.cwd, name));
    return this.#patched(name, { type: 'delete', content });
  }

  #patched(name: string, change: object): this {
    const item = {
      type: 'FileChange',
      id: randomUUID(),
      status: 'completed',
      changes: { [join(this.cwd, name)]: change },
    };
    this.record(codex.event({ type: 'item_completed', item }));
    return this;
  }
}

/** `0.ts`, `1.ts` and so on. */
export function writeSources(folder: string, files: number, lines: number): void {
  const text = numbered(lines, (n) => (n % 5 ? `\tconst value${n} = total(${n}, items);\n` : '}\n'));
  for (let file = 0; file < files; file++) writeText(join(folder, `${file}.ts`), text);
}

/** Of those sources in turn, each time in another line, and ten to a turn. */
export function editManyTimes(agent: EditingClaude | EditingCodex, edits: number, files: number): void {
  for (let edit = 0; edit < edits; edit++) {
    if (edit % 10 === 0) agent.prompt();
    const round = Math.floor(edit / files);
    const line = Math.floor(round / 2) * 5 + 1 + 2 * (round % 2);
    agent.edit(`${edit % files}.ts`, `value${line} =`, `changed${line} =`);
  }
}
