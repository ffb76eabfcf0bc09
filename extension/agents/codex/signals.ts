import { isDeepStrictEqual } from 'node:util';
import type { ScreenNotice, TerminalSignals } from '../agent';
import { screenText } from '../screen';

// eslint-disable-next-line no-control-regex -- escape sequences are the subject
const SEQUENCE = /\x1b\](0|7501);([^\x07\x1b]*)(?:\x07|\x1b\\)/g;
/** Codex cuts the id to 29 characters. */
const TITLE_ID = /\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{5,12}/;
const LONGEST_SEQUENCE = 1024;

/** Reads the title (OSC 0) and the program status (OSC 7501), wherever the stream splits them. */
export function createSignalReader(): (output: string) => TerminalSignals[] {
  let unfinished = '';
  let signals: TerminalSignals = {};
  return (output) => {
    const text = unfinished + output;
    const changes: TerminalSignals[] = [];
    let consumed = 0;
    for (const { 0: whole, 1: code, 2: body = '', index } of text.matchAll(SEQUENCE)) {
      const next = code === '0' ? withTitle(signals, body) : withStatus(signals, body);
      if (!isDeepStrictEqual(next, signals)) changes.push(next);
      signals = next;
      consumed = index + whole.length;
    }
    unfinished = text.slice(consumed).slice(-LONGEST_SEQUENCE);
    return changes;
  };
}

function withTitle(signals: TerminalSignals, title: string): TerminalSignals {
  const sessionIdPrefix = TITLE_ID.exec(title)?.[0];
  return sessionIdPrefix ? { ...signals, sessionIdPrefix } : signals;
}

function withStatus(signals: TerminalSignals, body: string): TerminalSignals {
  const fields = new URLSearchParams(body.replaceAll(':', '&'));
  return { ...signals, activity: activityOf(fields.get('state'), fields.get('kind')) };
}

function activityOf(state: string | null, kind: string | null): TerminalSignals['activity'] {
  switch (state) {
    case 'idle':
    case 'done':
      return { state: 'idle' };
    case 'working':
    case 'error':
      return { state };
    case 'blocked':
      return { state: 'waiting', on: kind === 'permission' || kind === 'question' ? kind : 'dialog' };
    default:
      return undefined;
  }
}

/** The rollout has no record of a retry. The screen says "Server is busy, reconnecting 3/5". */
export function noticeShownIn(output: string): ScreenNotice | undefined {
  return /reconnecting\W{0,3}\d+\/\d+/i.test(screenText(output)) ? 'retry' : undefined;
}
