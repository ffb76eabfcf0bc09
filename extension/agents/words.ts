import * as z from 'zod';
import { tryParseJson } from '../system/json';
import { endOf, shortened } from '../system/text';
import { asFields, asList, asText } from './fields';

const MAX_LINE_LENGTH = 200;
/** The arguments that say most about a call, best first. */
const SUBJECTS = [
  'command',
  'cmd',
  'file_path',
  'notebook_path',
  'pattern',
  'path',
  'query',
  'url',
  'question',
  'description',
  'skill',
];

/** For a title or a summary. */
export function shortLine(text: string): string {
  const line = text
    .trimStart()
    .slice(0, 20 * MAX_LINE_LENGTH)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return shortened(line, MAX_LINE_LENGTH);
}

/** The first of the candidates that says anything. */
export function titleFrom(...candidates: readonly (string | undefined)[]): string | undefined {
  for (const text of candidates) {
    const line = text && shortLine(text);
    if (line) return line;
  }
  return undefined;
}

const Anything = z.unknown();

/** The arguments of a call, which may be JSON text. */
export function argumentsIn(given: unknown): unknown {
  return typeof given === 'string' ? tryParseJson(Anything, given) : given;
}

/** What a tool call is about: its command, file or question. Its arguments may be JSON text. */
export function subjectOf(given: unknown): string | undefined {
  const values = asFields(argumentsIn(given));
  const question = asFields(asList(values.questions)[0]);
  for (const key of SUBJECTS) {
    const value = key in values ? values[key] : question[key];
    const isWords = Array.isArray(value) && value.every((word) => typeof word === 'string');
    const subject = isWords ? value.join(' ') : asText(value);
    if (subject) return subject;
  }
  return undefined;
}

export function formatInput(given: unknown): string {
  return typeof given === 'string' ? given : JSON.stringify(given ?? {}, null, 2);
}

const Questions = z.object({
  questions: z.array(
    z.object({ question: z.string(), options: z.array(z.object({ label: z.string() })).catch([]) }),
  ),
});

/** The questions of a call that asks the user, as Markdown. Its arguments may be JSON text. */
export function questionsIn(given: unknown): string {
  const asked = typeof given === 'string' ? tryParseJson(Questions, given) : Questions.safeParse(given).data;
  return (asked?.questions ?? [])
    .map(({ question, options }) => [question, ...options.map(({ label }) => `- ${label}`)].join('\n'))
    .join('\n\n');
}

/** Takes out every `<tag>…</tag>` of these names. One that never closes was typed, and stays. */
export function withoutElements(text: string, tags: readonly string[]): string {
  if (!text.includes('</')) return text;
  return tags.reduce((rest, tag) => {
    const [open, close] = [new RegExp(`<${tag}[ >]`), `</${tag}>`];
    const parts = rest.split(close);
    const last = parts.pop() ?? '';
    const kept = parts.map((part) => (open.test(part) ? part.slice(0, part.search(open)) : part + close));
    return kept.join('') + last;
  }, text);
}

const REPLY_END_LENGTH = 300;

/** A reply's question, if it has one, comes last. */
export function endOfReply(text: string): string {
  return endOf(text, REPLY_END_LENGTH).replace(/\s+/g, ' ').trim();
}
