// Readers of the command line's values. Each throws what commander reports as wrong usage.
import { InvalidArgumentError } from 'commander';
import { sameName } from '../workspaces/lookup';

export function nonBlank(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It is blank.');
  return text;
}

/** In any letter case. */
export function oneOf(choices: readonly string[]): (text: string) => string {
  return (text) => {
    const choice = choices.find((each) => sameName(each, text));
    if (choice === undefined) throw new InvalidArgumentError(`It must be one of ${choices.join(', ')}.`);
    return choice;
  };
}

export function wholeNumber(text: string): number {
  if (!/^\s*\d+\s*$/.test(text)) throw new InvalidArgumentError('It must be a whole number, 0 or more.');
  return Number(text);
}

export function turnNumber(text: string): number {
  if (!/^\s*0*[1-9]\d*\s*$/.test(text))
    throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(text);
}
