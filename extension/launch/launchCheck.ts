// A program of its own, which a shell runs before an agent: only there can the shell's variables be seen.
// It exits with 1, and says why, if the conversation would not go where it went, or not with the same key.
import { parseArgs } from 'node:util';
import { fingerprintOf } from '../system/fingerprint';

const list = { type: 'string', multiple: true } as const;
const { values } = parseArgs({
  options: { key: list, set: list, unset: list, lost: list, gone: list, to: { type: 'string' } },
});
const { key = [], set = [], unset = [], lost = [], gone = [], to } = values;

function problemWithKey(expectation: string): string[] {
  const [name = '', fingerprint] = expectation.split(':');
  const value = process.env[name];
  if (!value) return [`It ran with ${name}, which this shell lacks.`];
  if (!fingerprint) return [`It ran with a value of ${name} that is not known.`];
  return fingerprintOf(name, value) === fingerprint
    ? []
    : [`It ran with another ${name} than this shell has.`];
}

const problems = [
  ...key.flatMap(problemWithKey),
  ...set.filter((name) => !process.env[name]).map((name) => `It ran with ${name}, which this shell lacks.`),
  ...unset.filter((name) => process.env[name]).map((name) => `It ran without ${name}, which this shell has.`),
  ...lost.map((flag) => `It ran with ${flag}, whose value is not known.`),
  ...gone.map((flag) => `It ran with ${flag}, whose file is gone.`),
];

if (problems.length > 0) {
  const lines = [
    '',
    'AI Workspace has not resumed this conversation yet.',
    ...problems.map((problem) => `  ${problem}`),
    ...(to === undefined ? [] : [`  It would be sent to ${to}`]),
    'Answer no to change this shell first, or to start the agent yourself.',
  ];
  process.stdout.write(`${lines.join('\n')}\n`);
  process.exitCode = 1;
}
