import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { quietly } from '../reporting/mailbox';
import { writePrivateFile } from '../reporting/privateFile';
import { type Facts, type ReportedActivity, Reporter, settingsBeside } from '../reporting/reporter';
import { pointerTo } from './elsewhere';
import type { Context, Pi, SessionEntry } from './extensionApi';

// Pi loads this anew for each conversation that it shows.

const settings = settingsBeside(import.meta.url);
/** Older versions do not say when a turn has settled. */
const LOOK_EVERY_MS = 500;

export default function plugin(pi: Pi): void {
  giveRole(pi);
  let reporter: Reporter | undefined;
  let looking: NodeJS.Timeout | undefined;

  pi.on('session_start', (_, context) => {
    if (!context.hasUI || (context.mode ?? 'tui') !== 'tui') return;
    reporter?.close();
    reporter = new Reporter(settings, (text) => pi.sendUserMessage(text, { deliverAs: 'followUp' }));
    reporter.show(context.sessionManager.getSessionId(), factsOf(context), { state: 'idle' });
    reporter.does(atStart(context, reporter));
    quietly(() => pointIfElsewhere(context, reporter?.homeFolder ?? ''));
  });
  pi.on('session_shutdown', () => {
    clearInterval(looking);
    reporter?.close();
    reporter = undefined;
  });

  const rest = (context: Context): void => {
    clearInterval(looking);
    reporter?.does(afterTurn(lastOf(context)));
    reporter?.note(factsOf(context));
  };
  const work = (_: unknown, context: Context): void => {
    clearInterval(looking);
    reporter?.does({ state: 'working' });
    const look = (): void => {
      reporter?.note({ recorded: isRecorded(context) });
      if (context.isIdle()) rest(context);
    };
    looking = setInterval(() => quietly(look), LOOK_EVERY_MS).unref();
  };
  for (const event of ['agent_start', 'session_before_compact']) pi.on(event, work);
  pi.on('agent_settled', (_, context) => rest(context));
  for (const event of ['session_info_changed', 'session_tree'])
    pi.on(event, (_, context) => reporter?.note(factsOf(context)));

  // Pi asks nothing itself. These are the dialogs of other extensions.
  pi.on('ui_prompt_start', ({ kind }) =>
    reporter?.asks('dialog', { on: kind === 'confirm' ? 'permission' : 'dialog' }),
  );
  pi.on('ui_prompt_end', () => reporter?.settled('dialog'));
}

/** `--append-system-prompt` would take the place of the user's APPEND_SYSTEM.md. */
function giveRole(pi: Pi): void {
  const { briefing, servers } = settings;
  for (const { name, executable, args, env, longestCallSeconds } of servers) {
    // Pi expands variables in these, and runs one that starts with `!`.
    const literal = Object.entries(env).map(
      ([key, value]) => [key, value.replace(/\$|^!/g, '$$$&')] as const,
    );
    const server = { command: executable, args, env: Object.fromEntries(literal) };
    pi.registerMcpServer(name, { ...server, exposure: 'direct', timeout: longestCallSeconds });
  }
  if (briefing === undefined) return;
  pi.on('before_agent_start', ({ systemPromptOptions }) => {
    if (systemPromptOptions?.sections) systemPromptOptions.sections.team_role = briefing;
  });
}

function factsOf(context: Context): Facts {
  const last = lastOf(context);
  const { role, content = '', stopReason } = last?.message ?? {};
  const text =
    typeof content === 'string' ? content : content.flatMap((block) => block.text ?? []).join('\n');
  const isReply = last && role === 'assistant' && stopReason !== 'toolUse' && text !== '';
  return {
    cwd: context.cwd,
    args: process.argv.slice(2),
    name: context.sessionManager.getSessionName(),
    recorded: isRecorded(context),
    lastReply: isReply ? { at: Date.parse(last.timestamp), text } : undefined,
  };
}

function isRecorded({ sessionManager }: Context): boolean {
  return existsSync(sessionManager.getSessionFile() ?? '');
}

function lastOf(
  { sessionManager }: Context,
  roles = ['user', 'assistant', 'toolResult'],
): SessionEntry | undefined {
  return sessionManager.getBranch().findLast(({ message }) => roles.includes(message?.role ?? ''));
}

/** An earlier process's failure says nothing of this one. */
function atStart(context: Context, reporter: Reporter): ReportedActivity {
  const [last, prompt] = [lastOf(context), lastOf(context, ['user'])];
  if (!last || !prompt) return { state: 'idle' };
  const { role, stopReason } = last.message ?? {};
  const promptedAt = Date.parse(prompt.timestamp);
  // A window may have noted the last record's time as that of a stop by the user.
  if (stopReason !== 'stop' && reporter.wasEndedInTurn(promptedAt))
    return { state: 'idle', cutOffAt: promptedAt };
  const isOpen = role !== 'assistant' || stopReason === 'toolUse';
  return { state: 'idle', cutOffAt: isOpen ? Date.parse(last.timestamp) : undefined };
}

function afterTurn(last: SessionEntry | undefined): ReportedActivity {
  const { stopReason, errorMessage } = last?.message ?? {};
  if (stopReason === 'error') return { state: 'error', reason: errorMessage };
  const wasStopped = last && stopReason !== 'stop' && stopReason !== 'length';
  return { state: 'idle', stoppedAt: wasStopped ? Date.parse(last.timestamp) : undefined };
}

function pointIfElsewhere({ sessionManager }: Context, homeFolder: string): void {
  const file = sessionManager.getSessionFile();
  if (file === undefined || dirname(dirname(file)) === join(homeFolder, 'sessions')) return;
  writePrivateFile(pointerTo(settings.reportsFolder, sessionManager.getSessionId()), file);
}
