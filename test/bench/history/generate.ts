import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ClaudeScript } from './claudeScript';
import { CodexScript } from './codexScript';
import { Dice, times } from './dice';
import { Filler } from './filler';
import { planSessions, type Script, type SessionPlan } from './plan';

export interface GeneratedSession extends SessionPlan {
  /** From the home folder. */
  readonly file: string;
}

/** Writes the same 1 GB of transcripts every time. */
export function generateHistory(home: string): GeneratedSession[] {
  const dice = new Dice('history');
  const filler = new Filler(dice);
  return planSessions(dice, filler).map((plan) => {
    const script = new (plan.agent === 'claude' ? ClaudeScript : CodexScript)(plan, dice, filler);
    const bytes = writeTranscript(home, plan, script);
    if (plan.agent === 'codex') nameThread(home, plan);
    else if (dice.chance(0.2)) times(1 + dice.below(6), () => writeSubagent(home, plan, dice, filler));
    return { ...plan, bytes, file: script.file };
  });
}

function writeTranscript(home: string, plan: SessionPlan, script: Script): number {
  const file = join(home, script.file);
  let bytes = 0;
  function append(records: readonly object[]): void {
    const lines = Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join(''));
    appendFileSync(file, lines);
    bytes += lines.length;
  }

  mkdirSync(dirname(file), { recursive: true });
  append(script.opening());
  while (bytes < plan.bytes) append(script.turn(bytes));
  append(script.ending());
  if (plan.quirk === 'tornLastLine') appendFileSync(file, '{"parentUuid":null,"isSide');
  utimesSync(file, new Date(plan.modifiedAt), new Date(plan.modifiedAt));
  return bytes;
}

function writeSubagent(home: string, parent: SessionPlan, dice: Dice, filler: Filler): void {
  const plan = { ...parent, quirk: undefined, bytes: dice.size({ median: 50_000, spread: 1, most: 2e6 }) };
  const script = new ClaudeScript(plan, dice, filler, `a${dice.hex(8)}`);
  writeTranscript(home, plan, script);
  const about = { agentType: 'Explore', description: filler.words(4) };
  writeFileSync(join(home, script.file.replace(/jsonl$/, 'meta.json')), JSON.stringify(about));
}

function nameThread(home: string, { id, generatedTitle, modifiedAt }: SessionPlan): void {
  if (!generatedTitle) return;
  const record = { id, thread_name: generatedTitle, updated_at: new Date(modifiedAt) };
  appendFileSync(join(home, '.codex', 'session_index.jsonl'), `${JSON.stringify(record)}\n`);
}
