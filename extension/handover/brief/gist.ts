import type { Step } from '../../../shared/transcript';
import type { Call, Entry, Result } from '../../agents';
import { BRIEF_SENDER } from '../../messages/briefMessage';
import { keepLatest } from '../../system/iterables';
import { shortened, startOf } from '../../system/text';
import { clipped } from './quoting';

export interface Prompt {
  /** `brief` is that of an earlier handover, and `team` a notice of ours, which may quote a worker or a check. */
  readonly from: 'user' | 'orchestrator' | 'team' | 'brief';
  readonly text: string;
}

export interface CallLine {
  readonly kind: 'call';
  readonly text: string;
  state: 'open' | 'done' | 'failed' | 'refused' | 'running';
}

/** An `answer` is what the user typed into a dialog, and `shell` a command that they ran themselves. */
export type Line = CallLine | { readonly kind: 'reply' | 'answer' | 'shell'; readonly text: string };

export interface Turn {
  /** Absent if the reading began in the middle of it. */
  readonly prompt?: Prompt;
  readonly lines: Line[];
  /** How many lines before those are not kept. */
  dropped: number;
  isAnswered: boolean;
  /** What ended it, such as a usage limit. */
  failure?: string;
}

/** What a brief needs of a conversation. Its size does not depend on the conversation's. */
export interface Gist {
  goal?: Prompt;
  /** The brief that the conversation began with. */
  inherited?: string;
  readonly turns: Turn[];
  /** How many turns came before `turns`, and the beginnings of the user's last prompts among them. */
  earlierTurns: number;
  readonly earlierPrompts: string[];
  steps?: Step<string>[];
  plan?: { readonly text: string; verdict?: 'approved' | 'rejected' };
  /** How many records could not be read. */
  unreadable: number;
  /** Of the last entry. */
  position?: number;
}

const MOST = { turns: 10, lines: 14, prompts: 10, steps: 100, calls: 200 };
const LONGEST = { greeting: 12, text: 4000, line: 160, inherited: 200_000 };

const BRIEF_LEAD = `From ${BRIEF_SENDER}.\n\n`;
/** What Continue sends. It asks for nothing new, so the turn before it goes on. */
const NUDGE = /^.{0,60}\. Check what was already done, then continue where you left off\.$/;

/** `entries` come oldest first, read with `detailed` and without rewound turns. */
export async function gistOf(entries: AsyncIterable<Entry> | Iterable<Entry>): Promise<Gist> {
  const reader = new GistReader();
  for await (const entry of entries) reader.take(entry);
  return reader.gist;
}

class GistReader {
  readonly gist: Gist = { turns: [], earlierTurns: 0, earlierPrompts: [], unreadable: 0 };
  readonly #calls = new Map<string, { readonly line: CallLine; readonly act?: Call['act'] }>();
  /** A result can be on record before its call. */
  readonly #early = new Map<string, Result>();

  take(entry: Entry): void {
    if (entry.rewound) return;
    this.gist.position = entry.position;
    if (entry.kind === 'call') this.#takeCall(entry);
    else if (entry.kind === 'result') this.#takeResult(entry);
    else if (entry.role === 'user') this.#takeUsers(entry.text, entry.via);
    else if (entry.isPlan) {
      this.gist.plan = { text: clipped(entry.text, LONGEST.text) };
      this.#add({ kind: 'reply', text: '(It proposed a plan.)' }).isAnswered = !entry.via;
    } else this.#add({ kind: 'reply', text: clipped(entry.text, LONGEST.text) }).isAnswered = !entry.via;
  }

  #takeUsers(whole: string, via: 'tool' | 'command' | undefined): void {
    const { gist } = this;
    const text = clipped(whole, LONGEST.text);
    if (via === 'tool') this.#add({ kind: 'answer', text });
    else if (text.startsWith('!'))
      this.#push({ kind: 'shell', text: shortened(text.slice(1), LONGEST.line) });
    else if (text.startsWith('/goal ')) gist.goal = { from: 'user', text: text.slice('/goal '.length) };
    else if (via === 'command') return;
    else if (NUDGE.test(text)) this.#turn.isAnswered = false;
    else if (whole.startsWith(BRIEF_LEAD)) {
      gist.inherited = startOf(whole.slice(BRIEF_LEAD.length), LONGEST.inherited);
      this.#begin({ from: 'brief', text: '' });
    } else {
      const prompt = { from: senderOf(text), text };
      // A worker's goal is its latest task, and anyone else's what the user asked first.
      const isFirst = prompt.from === 'user' && !gist.goal && gist.inherited === undefined;
      if (isFirst || prompt.from === 'orchestrator') gist.goal = prompt;
      else if (prompt.from === 'user' && this.#isGreeted)
        gist.goal = { from: 'user', text: `${gist.goal?.text}\n\n${text}` };
      this.#begin(prompt);
    }
  }

  #takeCall({ callId, summary, act }: Call): void {
    if (callId === '') {
      this.#takeSteps(act?.steps);
      return;
    }
    const line: CallLine = { kind: 'call', text: shortened(summary, LONGEST.line), state: 'open' };
    keepLatest(this.#calls, callId, { line, act: act && { tool: act.tool, steps: act.steps } }, MOST.calls);
    if (act?.tool === 'todos') this.#turn.isAnswered = false;
    else this.#add(line).isAnswered = false;
    const early = this.#early.get(callId);
    if (early) this.#takeResult(early);
  }

  /** What a tool printed is never kept: it may hold secrets, and anyone's words. */
  #takeResult(result: Result): void {
    const { callId, failed, outcome, leftOut } = result;
    if (leftOut) this.gist.unreadable++;
    else if (callId === '' && failed)
      Object.assign(this.#turn, { failure: shortened(result.text, LONGEST.line), isAnswered: false });
    if (callId === '') return;
    const call = this.#calls.get(callId);
    if (!call) {
      keepLatest(this.#early, callId, { kind: 'result', callId, failed, outcome, text: '' }, MOST.calls);
      return;
    }
    if (call.line.state === 'open' || result.isRecord)
      call.line.state = outcome === 'refused' || outcome === 'running' ? outcome : failed ? 'failed' : 'done';
    if (call.act?.tool === 'plan' && this.gist.plan)
      this.gist.plan.verdict = failed ? 'rejected' : 'approved';
    if (!failed) this.#takeSteps(result.act?.steps ?? call.act?.steps);
  }

  /** Steps with ids change the list, and others replace it. */
  #takeSteps(given: readonly Step<string>[] | undefined): void {
    if (!given) return;
    const steps = given.some(({ id }) => id === undefined) ? [] : (this.gist.steps ?? []);
    for (const step of given) {
      const index = steps.findIndex(({ id }) => id !== undefined && id === step.id);
      const label = shortened(step.label || (steps[index]?.label ?? `#${step.id}`), LONGEST.line);
      steps[index < 0 ? steps.length : index] = { ...step, label };
    }
    this.gist.steps = steps.slice(-MOST.steps);
  }

  #begin(prompt: Prompt | undefined): Turn {
    const { gist } = this;
    const turn = { prompt, lines: [], dropped: 0, isAnswered: false };
    if (gist.turns.push(turn) <= MOST.turns) return turn;
    const old = gist.turns.shift()?.prompt;
    gist.earlierTurns++;
    if (old?.from === 'user' && old !== gist.goal)
      gist.earlierPrompts.push(shortened(old.text, LONGEST.line));
    if (gist.earlierPrompts.length > MOST.prompts) gist.earlierPrompts.shift();
    return turn;
  }

  /** A first prompt such as "hi" says too little by itself. */
  get #isGreeted(): boolean {
    const { goal, turns } = this.gist;
    return goal !== undefined && goal === turns.at(-1)?.prompt && goal.text.length <= LONGEST.greeting;
  }

  get #turn(): Turn {
    return this.gist.turns.at(-1) ?? this.#begin(undefined);
  }

  /** The turn has gone on, so a failure before this line did not end it. */
  #add(line: Line): Turn {
    return Object.assign(this.#push(line), { failure: undefined });
  }

  #push(line: Line): Turn {
    const turn = this.#turn;
    if (turn.lines.push(line) > MOST.lines) {
      turn.lines.shift();
      turn.dropped++;
    }
    return turn;
  }
}

/** By what is left of `envelopeOf` in a transcript's entry. */
function senderOf(text: string): Prompt['from'] {
  if (text.startsWith('A task from your orchestrator, ')) return 'orchestrator';
  return text.startsWith('From AI Workspace.\n\n') ? 'team' : 'user';
}
