import { resolve } from 'node:path';
import which from 'which';
import { FlagSigner } from '../snapshots/flagSigner';
import type { ParsedSnapshot } from '../snapshots/format';
import { type ItemParts, itemsOf, type RestoreItem, untrustedIn } from '../snapshots/items';
import { type OutsideParts, previewOutside, restoreOutside } from '../snapshots/outside';
import { Verdict, verdictInWords } from '../snapshots/plan';
import { readSnapshot, SnapshotStore } from '../snapshots/store';
import { tmux } from '../snapshots/targets/tmux';
import { windowsTerminal } from '../snapshots/targets/windowsTerminal';
import { messageOf } from '../system/errors';
import { formatJson } from '../system/json';
import { expandHome, unquote } from '../system/paths';
import { printable } from '../system/printable';
import { ancestorsOf } from '../system/processes';
import { commandLineInFolder } from '../system/shells';
import { type Presence } from '../windows/presence';
import { requestAction } from '../windows/requests';
import { ask, askWhich, showGroups } from './choosing';
import { hasKeyboard } from './keyboard';
import { openLaunching } from './launching';
import type { Machine } from './machine';
import { print, warn, WrongUsage } from './output';
import { windowsByNearness } from './peers';
import { formatTable } from './table';

export interface RestoreOptions {
  readonly all?: boolean;
  readonly dryRun?: boolean;
  readonly trust?: boolean;
  readonly file?: string;
  readonly in?: 'vscode' | 'tmux' | 'wt';
  readonly json?: boolean;
}

const RESTORE_MS = 120_000;
const TARGETS = { tmux, wt: windowsTerminal };

export async function restoreSnapshot(machine: Machine, options: RestoreOptions): Promise<void> {
  const { dataFolder, userHome, history } = machine;
  const snapshot = await openSnapshot(
    new SnapshotStore(dataFolder, userHome),
    options.file && resolve(expandHome(unquote(options.file), userHome)),
  );
  const flagSigner = await FlagSigner.open(dataFolder);
  const items = await confirmTrust(await pick(snapshot, options), options, {
    flagSigner,
    userHome,
    homes: history.homes(),
  });
  const parts = await openLaunching(machine, flagSigner.privateValues, options.dryRun === true);
  try {
    const { verdicts, lines } = await carryOut(items, options, parts);
    const all = [...verdicts, ...snapshot.badRows.map((row): Verdict => ({ ...row, action: 'skip' }))];
    const table = formatTable(all.map((each) => [each.agent ?? '', each.id ?? '', verdictInWords(each)]));
    await print(
      options.json ? formatJson(all) : table + lines.map((line) => `${printable(line)}\n`).join(''),
    );
  } finally {
    await parts.close();
  }
}

/** Without a file, the newest that can be read. */
async function openSnapshot(snapshotStore: SnapshotStore, file: string | undefined): Promise<ParsedSnapshot> {
  if (file) return readSnapshot(file);
  const stored = await snapshotStore.list();
  for (const each of stored) {
    const snapshot = await readSnapshot(each.file).catch((error: unknown) => warn(messageOf(error)));
    if (!snapshot) continue;
    if (each.kind !== 'latest') warn(`Reading ${each.file}.`);
    const beforeCrash = stored.find(({ kind }) => kind === 'before-crash');
    if (beforeCrash && beforeCrash.savedAt < each.savedAt)
      warn(`What was open before the last crash or reboot is in ${beforeCrash.file}.`);
    return snapshot;
  }
  throw new Error('There is no snapshot yet. Take one with "ai-workspace snapshot".');
}

async function pick(
  snapshot: ParsedSnapshot,
  { all, dryRun, json }: RestoreOptions,
): Promise<ParsedSnapshot> {
  if (all ?? snapshot.groups.length === 0) return snapshot;
  if (!json || hasKeyboard()) showGroups(snapshot, json);
  const chosen = await askWhich(snapshot, 'Restore which? [all] / w1,w2 / 1,3,5 / none: ');
  if (chosen ?? dryRun) return chosen ?? snapshot;
  throw new WrongUsage('Nothing was chosen, so nothing was restored. Add --all to restore without asking.');
}

async function confirmTrust(
  snapshot: ParsedSnapshot,
  { trust, all }: RestoreOptions,
  parts: ItemParts,
): Promise<RestoreItem[]> {
  const untrusted = untrustedIn(snapshot, parts).map((line) => `  ${line}\n`);
  const question = `These were not recorded by AI Workspace on this machine:\n${untrusted.join('')}Trust them? [no] / yes: `;
  const asks = untrusted.length > 0 && !all && hasKeyboard();
  const trusted = trust ?? (asks && /^\s*y(es)?\s*$/i.test((await ask(question)) ?? ''));
  return itemsOf(snapshot, trusted, parts);
}

async function carryOut(
  items: readonly RestoreItem[],
  options: RestoreOptions,
  parts: OutsideParts,
): Promise<{ verdicts: readonly Verdict[]; lines: string[] }> {
  await parts.otherWindows.refresh();
  const window = windowsByNearness(
    await ancestorsOf(parts.processes, process.pid),
    parts.otherWindows.living,
  )[0];
  const where = options.in ?? (await usualTarget(window));
  const target = where === 'vscode' ? undefined : TARGETS[where];
  if (options.dryRun ?? items.length === 0) {
    const { verdicts, projects } = await previewOutside(items, parts);
    const lines: string[] = [];
    for (const project of projects) {
      lines.push(
        ...(target
          ? await target.describe(project)
          : project.tabs.map(({ cwd, command }) => commandLineInFolder('posix', cwd, command))),
      );
    }
    return { verdicts, lines };
  }
  if (!target) {
    if (window?.socket === undefined)
      throw new Error('No editor window with AI Workspace is open. Open one, or add --in tmux.');
    return {
      verdicts: Verdict.array().parse(
        await requestAction(window.socket, 'restoreHere', { items }, RESTORE_MS),
      ),
      lines: [],
    };
  }
  if (where === 'tmux' && !(await which(target.program, { nothrow: true })))
    throw new Error('tmux was not found. Install it, or add --in vscode.');
  const { verdicts, projects, failed } = await restoreOutside(items, target, parts);
  if (failed && verdicts.every(({ action }) => action === 'skip')) process.exitCode = 1;
  return { verdicts, lines: projects.flatMap((project) => target.howToReach?.(project) ?? []) };
}

/** Where the user is, if that can take it. */
async function usualTarget(window: Presence | undefined): Promise<NonNullable<RestoreOptions['in']>> {
  if (window && process.env.TERM_PROGRAM === 'vscode') return 'vscode';
  if (process.platform === 'win32') return 'wt';
  return window && !(await which('tmux', { nothrow: true })) ? 'vscode' : 'tmux';
}
