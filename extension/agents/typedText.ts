import { withoutElements } from './words';

// Clients wrap what the user types, and write records of their own in the user's name. One list serves all
// agents, since Codex imports Claude's conversations as they are.

/** What a client adds to a prompt for the model. */
const INJECTED = [
  'system-reminder',
  'ide_opened_file',
  'ide_selection',
  'ide_diagnostics',
  'in-app-browser-context',
];
const NEVER_TYPED = [
  // A prompt about such a tag may begin with it too, but does not close it.
  /^<(local-command-\w+|bash-\w+|task-notification|teammate-message|user-prompt-submit-hook)[ >].*<\/\1>/s,
  /^<(environment_context|user_instructions|turn_aborted|subagent_notification|user_shell_command|user_action|skill|codex_internal_context)[ >].*<\/\1>/s,
  /^(\[Request interrupted by user|Caveat: The messages below were generated|# AGENTS\.md instructions( for |\n|$))/,
  /^This session is being continued from a previous conversation that ran out of context/,
  /^(<image name=[^>]*>|<\/?image>)$/,
];
/** Codex's editor extension and its app list open and attached files before the request. */
const FILE_LIST =
  /^# (Context from my IDE setup|Files mentioned by the user):.*?\n## My request( for Codex)?:/s;
/** Claude Code 2.1.358 repeats the id in the closing tag. */
const PASTE_TAG = /\n{0,2}<pasted_content id="\w+">\n?|\n?<\/pasted_content id="\w+">\n{0,2}/g;

/** How `envelopeOf` wraps a message of ours. Another agent's message keeps the line that names its sender. */
const ENVELOPES: readonly (readonly [RegExp, string])[] = [
  [/^The user typed this reply in [^\n]*\n\n(.*)\n\nmessage_id: [\w-]+$/s, '$1'],
  [/^(From [^\n]*\n\n.*)\n\nmessage_id: [\w-]+$/s, '$1'],
  [/^(A task from [^\n]*)\ndispatch_id: [\w-]+(\n\n.*)\n\n[^\n]*report_done[^\n]*$/s, '$1$2'],
];

/** A prompt as the user typed it. Empty if they typed none of it. */
export function typedText(recorded: string): string {
  const text = withoutElements(recorded, INJECTED).trim();
  if (text.startsWith('<bash-input>')) return `!${inside(text, 'bash-input')}`;
  if (/^<command-(name|message|args)>/.test(text)) return commandIn(text);
  if (NEVER_TYPED.some((pattern) => pattern.test(text))) return '';
  return withoutEnvelope(withoutPasteTags(text.replace(FILE_LIST, '')).trim());
}

function withoutPasteTags(text: string): string {
  return text.includes('<pasted_content') ? text.replace(PASTE_TAG, '\n') : text;
}

export function withoutEnvelope(text: string): string {
  const envelope = ENVELOPES.find(([pattern]) => pattern.test(text));
  return envelope ? text.replace(...envelope) : text;
}

/** Claude Code runs it by itself, like `/model`. One that prompts the model starts with `<command-message>`. */
export function isLocalCommand(recorded: string): boolean {
  return recorded.trimStart().startsWith('<command-name>');
}

/** A local command without arguments, like `/clear` or `/exit`, has no words of the user's. */
function commandIn(text: string): string {
  const name = inside(text, 'command-name').replace(/^\/?(?=.)/, '/');
  const args = withoutPasteTags(inside(text, 'command-args')).trim();
  return name === '' || (args === '' && isLocalCommand(text)) ? '' : `${name} ${args}`.trim();
}

function inside(text: string, tag: string): string {
  const [start, end] = [text.indexOf(`<${tag}>`), text.lastIndexOf(`</${tag}>`)];
  return start < 0 || end < start ? '' : text.slice(start + tag.length + 2, end).trim();
}
