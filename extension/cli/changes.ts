import type { Counts, EditedTurn } from '../../shared/changes';
import { Changes } from '../changes/sessionChanges';
import { Inseparable, type Refusal } from '../changes/subject';
import { commandsInWords, commandsOf, filesInWords, refuseIfInTurn, tallyInWords } from '../changes/words';
import { Works } from '../changes/works';
import type { StoredSession } from '../history/port';
import type { AgentState } from '../sessions/state/agentState';
import { messageOf } from '../system/errors';
import { printable } from '../system/printable';
import { shortList } from '../system/text';
import { findNamed } from './findSession';
import type { Machine } from './machine';
import { print, warn } from './output';
import { formatTable } from './table';

export interface ChangesOptions {
  readonly turn?: number;
  readonly commit?: string;
  readonly undo?: boolean;
  readonly redo?: boolean;
  readonly json?: boolean;
}

interface Result {
  readonly files: readonly (Counts & { readonly path: string; readonly movedFrom?: string })[];
  readonly shellCommands: number;
  readonly turn?: number;
  readonly turns?: readonly EditedTurn[];
  readonly otherFiles?: readonly string[];
  readonly commit?: string;
  readonly leftOut?: readonly string[];
  readonly refused?: readonly Refusal[];
}

export async function runChanges(machine: Machine, name: string, options: ChangesOptions): Promise<void> {
  const { history, dataFolder } = machine;
  const live = await machine.findLive();
  const { row, stored } = await findNamed(machine, live, name.trim());
  const works = new Works({
    history,
    dataFolder,
    reportError: (error) => warn(messageOf(error)),
    watches: false,
  });
  const editor = { isTrusted: () => true, openFiles: () => [] };
  const changes = new Changes({ works, history, dataFolder, editor });
  const acts = options.commit !== undefined || options.undo === true || options.redo === true;
  if (!stored && acts) throw new Error('Nothing has been said in this session yet.');
  const { failure, ...result } = stored
    ? await act(changes, stored, live.states.bySession.get(row.id), options)
    : { files: [], shellCommands: 0, failure: undefined };
  if (options.json) await print(`${JSON.stringify(result, undefined, 2)}\n`);
  else if (!failure) await print(inWords(result, options));
  if (failure) throw failure;
}

async function act(
  changes: Changes,
  session: StoredSession,
  state: AgentState | undefined,
  { commit: message, undo, redo, turn: given }: ChangesOptions,
): Promise<Result & { readonly failure?: Error }> {
  const subject = await changes.subjectOf(session, given);
  subject.problems.forEach(warn);
  const latest = (undo ? subject.edits : redo ? subject.undone : []).reduce(
    (most, edit) => Math.max(most, edit.turn),
    0,
  );
  const turn = given ?? (latest || undefined);
  if ((undo || redo) && turn === undefined)
    throw new Error(undo ? 'It has no edits to undo.' : 'It has no turn that is undone.');
  const { files, turns, otherFiles, problems } = await changes.describe(session, turn);
  problems.forEach(warn);
  const listed = { files: files.map(fileJson), shellCommands: commandsOf(subject, turn), turn };
  try {
    if (message !== undefined) {
      const { hash, leftOut, files: committed } = await changes.commit(subject, turn, message);
      const named = committed.map(({ path, movedFrom, ...counts }) =>
        fileJson({
          ...counts,
          path: subject.nameOf(path),
          movedFrom: movedFrom && subject.nameOf(movedFrom),
        }),
      );
      return { ...listed, files: named, commit: hash, leftOut };
    }
    if (turn === undefined || !(undo || redo)) return { ...listed, turns, otherFiles };
    refuseIfInTurn(state, turn, subject);
    await changes.undo(session, turn, undo ? 'undo' : 'redo');
    return listed;
  } catch (failure) {
    if (failure instanceof Inseparable) return { ...listed, refused: failure.refused, failure };
    throw failure;
  }
}

function fileJson({ path, added, removed, movedFrom }: Result['files'][number]): Result['files'][number] {
  return { path, added, removed, movedFrom };
}

function inWords(result: Result, { undo, redo }: ChangesOptions): string {
  const { files, turn, turns = [], otherFiles = [], leftOut = [], commit, shellCommands } = result;
  const total = files.length > 0 ? filesInWords(files) : 'No edits';
  const outcome = commit
    ? `Committed ${total} as ${commit.slice(0, 7)}.`
    : undo || redo
      ? `Turn ${turn} is ${undo ? `undone. "--turn ${turn} --redo" puts it back` : 'back in the files'}.`
      : `${total}.`;
  const sentences = [
    outcome,
    commandsInWords(shellCommands),
    leftOut.length > 0 ? `Left out, as ignored or outside the repository: ${shortList(leftOut)}.` : '',
    otherFiles.length > 0 ? `Other changes in the checkout: ${shortList(otherFiles, 20)}.` : '',
  ];
  const fileRows = files.map(({ path, movedFrom, added, removed }) => [
    `+${added}`,
    `−${removed}`,
    movedFrom === undefined ? path : `${movedFrom} → ${path}`,
  ]);
  const turnRows = (turn === undefined ? turns : []).map((each) => [
    `Turn ${each.number}`,
    each.isUndone ? 'undone' : each.files > 0 ? tallyInWords(each) : 'no edits',
    each.prompt,
  ]);
  const tables = [fileRows, turnRows].flatMap((rows) => (rows.length > 0 ? formatTable(rows) : []));
  return [...tables, `${sentences.filter(Boolean).map(printable).join('\n')}\n`].join('\n');
}
