import { expect, it } from 'vitest';
import { titlesOf } from '../../../extension/agents/defaultNames';
import { typedText } from '../../../extension/agents/typedText';

it.each([
  '<command-palette> is my web component, fix it',
  '<skill name="x"> why does this tag not parse?',
  '<bash-stdout> shows up in my log',
  '# AGENTS.md instructions are ignored, why?',
])('keeps the prompt %j', (prompt) => {
  expect(typedText(prompt)).toBe(prompt);
});

it.each([
  '<skill>\n<name>x</name>\n</skill>',
  '<bash-stdout>ok</bash-stdout><bash-stderr></bash-stderr>',
  '# AGENTS.md instructions for /home/dev/shop\n\n<INSTRUCTIONS>x</INSTRUCTIONS>',
  'This session is being continued from a previous conversation that ran out of context. Summary: x',
])('takes %j for what a client wrote', (text) => {
  expect(typedText(text)).toBe('');
});

it.each([
  ['shop 2', 'Fix the tax'],
  ['shop 2025', 'shop 2025'],
])('a conversation named %j in the folder shop has the title %j', (name, title) => {
  expect(titlesOf(name, 'Fix the tax', '/home/dev/shop').title).toBe(title);
});
