import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import type { Decision } from '../../../shared/attention';
import { isFile, writePrivate } from '../../system/files';
import type { Address, Inbox } from '../extras';
import { takeBack } from '../takeBack';
import { type Letter, letterFile, type LetterState } from './protocol';

const LOOK_EVERY_MS = 25;
/** Twice the longest that a plugin goes without a look. */
const TAKEN_WITHIN_MS = 4000;
const ANSWERED_WITHIN_MS = 20_000;

export function openMailbox({ extrasFolder, sessionId }: Address): Inbox {
  return {
    put: (id, text) => post(extrasFolder, id, { kind: 'message', sessionId, text }),
    withdraw: (id) => takeBack(letterFile(extrasFolder, id, 'letter')),
  };
}

/** True once the agent has taken it, and false if another answer was first. */
export async function sendAnswer(
  extrasFolder: string,
  request: string,
  decision: Decision,
): Promise<boolean> {
  const id = randomUUID();
  const file = (state: LetterState): string => letterFile(extrasFolder, id, state);
  await post(extrasFolder, id, { kind: 'answer', request, decision });
  for (let waited = 0; waited < ANSWERED_WITHIN_MS; waited += LOOK_EVERY_MS) {
    await delay(LOOK_EVERY_MS);
    for (const outcome of ['accepted', 'late'] as const) {
      if (!(await isFile(file(outcome)))) continue;
      await rm(file(outcome));
      return outcome === 'accepted';
    }
    if (waited >= TAKEN_WITHIN_MS && (await takeBack(file('letter'))))
      throw new Error(l10n.t('The agent does not respond. Your answer was not sent.'));
  }
  throw new Error(l10n.t('The agent has not confirmed your answer. Check its terminal.'));
}

function post(extrasFolder: string, id: string, letter: Letter): Promise<void> {
  return writePrivate(letterFile(extrasFolder, id, 'letter'), JSON.stringify(letter));
}
