import type { Command } from 'commander';
import { printable } from '../../system/printable';
import { powershellWord } from '../../system/shells/powershell';
import { bashInsertion, readBashLine } from './bashWords';
import { candidatesFor } from './candidates';
import type { Shell } from './shells';
import type { Candidate } from './values';

const SEPARATOR = '\x1f';

/** What a script of `scripts.ts` reads. Bash passes its line up to the cursor, and the others their words. */
export async function replyTo(shell: Shell, program: Command, env: NodeJS.ProcessEnv): Promise<string> {
  const { AI_WORKSPACE_TYPED: typed = '', AI_WORKSPACE_REPLACED: replaced = '' } = env;
  const words = shell === 'bash' ? readBashLine(typed).words : typed.split(SEPARATOR);
  const found = await candidatesFor(program, words.slice(1));
  if (typeof found === 'string') return `${found}\n`;

  const [candidates, word] = [showable(found), words.at(-1) ?? ''];
  const lines: Record<Shell, () => string[]> = {
    bash: () => bashLines(candidates, word, typed.slice(0, typed.length - replaced.length)),
    zsh: () => candidates.map(zshLine),
    fish: () => candidates.map(({ text, about = '' }) => `${text}\t${about}`),
    powershell: () =>
      candidates.filter(({ text }) => text.toLowerCase().startsWith(word.toLowerCase())).map(powershellLine),
  };
  return ['words', ...lines[shell](), ''].join('\n');
}

/** Each text once. One with control characters is left out, since a shell's list would print them. */
function showable(candidates: readonly Candidate[]): Candidate[] {
  const byText = new Map<string, Candidate>();
  for (const { text, about } of candidates)
    if (printable(text) === text && !byText.has(text))
      byText.set(text, { text, about: about && printable(about) });
  return [...byText.values()];
}

/** Readline replaces only the end of a word, after an open quote, a `:` or a `=`. `kept` is the line before that. */
function bashLines(candidates: readonly Candidate[], word: string, kept: string): string[] {
  const { words, openQuote } = readBashLine(kept);
  return candidates
    .filter(({ text }) => text.startsWith(word))
    .map(({ text }) => bashInsertion(text.slice(words.at(-1)?.length), openQuote));
}

/** As `_describe` takes it. */
function zshLine({ text, about }: Candidate): string {
  return (about ? [text, about] : [text]).map((part) => part.replace(/[\\:]/g, '\\$&')).join(':');
}

/** In ASCII, since PowerShell decodes a program's output by the console's code page. */
function powershellLine({ text, about }: Candidate): string {
  const fields = [powershellWord(text), text, about === undefined || about === '' ? text : about];
  // A buffer mends half a surrogate pair, which cannot be encoded.
  return fields.map((field) => encodeURIComponent(Buffer.from(field).toString())).join(' ');
}
