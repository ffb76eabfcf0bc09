import { randomBytes } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { ToolAnswer } from '../../shared/teamTools';
import { hasCode } from '../system/errors';
import { PresenceFiles } from '../windows/presence';
import { requestTool, RequestTooLarge } from '../windows/requests';

export interface Identity {
  readonly dataFolder: string;
  readonly terminalId: string;
  readonly token: string;
  /** Its agent runs outside the editor, as in tmux, so any window may answer. */
  readonly isOutside?: boolean;
}

/** Longer than a reload takes. */
const PATIENCE_MS = 90_000;
const RETRY_MS = 300;

/** Puts a call to the window that has this terminal, and again to its successor if that window goes. */
export async function callHost(
  { dataFolder, terminalId, token, isOutside }: Identity,
  tool: string,
  input: unknown,
  signal: AbortSignal,
  patienceMs = PATIENCE_MS,
): Promise<ToolAnswer> {
  const call = {
    terminalId,
    token,
    tool,
    input,
    callId: randomBytes(6).toString('hex'),
    calledAt: Date.now(),
  };
  const presenceFiles = new PresenceFiles(dataFolder);
  let lastContact = performance.now();
  let mayHaveArrived = false;
  while (performance.now() - lastContact < patienceMs) {
    for (const { socket, closedAt, terminals, editorId } of await presenceFiles.readAll()) {
      const mayAnswer = isOutside ? editorId !== undefined : terminals.some(({ id }) => id === terminalId);
      if (socket === undefined || closedAt !== undefined || !mayAnswer) continue;
      const began = performance.now();
      try {
        return await requestTool(socket, call, signal);
      } catch (error) {
        if (error instanceof RequestTooLarge) return { refused: true, text: error.message };
        mayHaveArrived ||= !hasCode(error, 'ENOENT', 'ECONNREFUSED');
        // A window that held the call for a while was there until just now.
        if (performance.now() - began > RETRY_MS) lastContact = performance.now();
      }
    }
    await delay(RETRY_MS, undefined, { signal });
  }
  const effect = mayHaveArrived ? 'The call may have taken effect.' : 'Nothing was done.';
  const cause = isOutside ? 'No editor window is open.' : 'No editor window has this terminal open.';
  return { refused: true, text: `${cause} ${effect} Tell the user.` };
}
