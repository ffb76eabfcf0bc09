import type { Command, Option } from 'commander';
import { type Candidates, NOTHING, valuesOf } from './values';

/** What the finished words leave to be typed. */
interface Position {
  readonly command: Command;
  readonly operands: number;
  /** Its value comes next. */
  readonly option?: Option;
  readonly isAfterDashes: boolean;
}

/** `words` follow the program's name, and the last is being typed. The caller keeps those that match it. */
export async function candidatesFor(program: Command, words: readonly string[]): Promise<Candidates> {
  const typed = words.at(-1) ?? '';
  const { command, operands, option, isAfterDashes } = await positionAfter(program, words.slice(0, -1));
  if (option) return valuesOf(option, command);
  if (typed.startsWith('-') && !isAfterDashes) return optionCandidates(command, typed);
  if (command.commands.length > 0) {
    const help = command.createHelp();
    const commands = operands === 0 ? help.visibleCommands(command) : [];
    return commands.map((each) => ({ text: each.name(), about: each.description() }));
  }
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[operands] ?? (last?.variadic ? last : undefined);
  const values = argument ? await valuesOf(argument, command) : NOTHING;
  // Such a name would be read as an option.
  return typeof values === 'string' || isAfterDashes
    ? values
    : values.filter(({ text }) => !text.startsWith('-'));
}

async function positionAfter(program: Command, words: readonly string[]): Promise<Position> {
  let [command, operands, isAfterDashes] = [program, 0, false];
  let option: Option | undefined;
  for (const word of words) {
    if (option) option = undefined;
    else if (word === '--' && !isAfterDashes) isAfterDashes = true;
    else if (word.startsWith('-') && word !== '-' && !isAfterDashes) option = optionWithValue(command, word);
    else {
      const chosen = command.commands.find((each) => [each.name(), ...each.aliases()].includes(word));
      if (chosen && operands === 0) command = await withSubcommands(chosen);
      else if (word !== 'help' || command.commands.length === 0) operands++;
    }
  }
  return { command, operands, option, isAfterDashes };
}

/** Those of `threads` are defined only when it is chosen. */
async function withSubcommands(command: Command): Promise<Command> {
  if (command.name() === 'threads' && command.commands.length === 0)
    (await import('../threads')).addThreadCommands(command, () => false);
  return command;
}

async function optionCandidates(command: Command, typed: string): Promise<Candidates> {
  const flag = /^(--[^=]+)=/.exec(typed)?.[1];
  if (flag === undefined) {
    const visible = withAncestors(command).flatMap((each) => each.createHelp().visibleOptions(each));
    const byFlag = new Map(visible.map(({ long, short, description }) => [long ?? short ?? '', description]));
    return [...byFlag].map(([text, about]) => ({ text, about }));
  }
  const option = optionWithValue(command, flag);
  const values = option ? await valuesOf(option, command) : NOTHING;
  return typeof values === 'string'
    ? values
    : values.map((each) => ({ ...each, text: `${flag}=${each.text}` }));
}

function optionWithValue(command: Command, flag: string): Option | undefined {
  return withAncestors(command)
    .flatMap(({ options }) => options)
    .find(({ long, short, required }) => required && (flag === long || flag === short));
}

function withAncestors(command: Command): Command[] {
  return command.parent ? [command, ...withAncestors(command.parent)] : [command];
}
