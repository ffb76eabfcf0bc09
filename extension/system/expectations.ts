import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { shortened, shortList } from './text';

type Issue = z.core.$ZodIssue | z.core.$ZodRawIssue;

const LONGEST_KEY = 60;

/** The first field at fault, and what was expected of it. */
export function reasonOf(error: z.ZodError, wordsFor: (issue: z.core.$ZodIssue) => string): string {
  const [issue] = error.issues;
  return issue ? [z.core.toDotPath(issue.path), wordsFor(issue)].filter(Boolean).join(': ') : '';
}

/** Our words for what a schema has refused. They never quote a value, which can hold a key. */
export function expectationOf(issue: Issue): string {
  switch (issue.code) {
    case 'invalid_type':
      return expectedType(issue.expected);
    case 'too_big':
      return atMost(issue.origin, issue.maximum, issue.inclusive);
    case 'too_small':
      return atLeast(issue.origin, issue.minimum, issue.inclusive);
    case 'invalid_value':
      return oneOf(issue.values);
    case 'unrecognized_keys':
      return l10n.t('Unknown field: {0}', shortList(issue.keys.map((key) => shortened(key, LONGEST_KEY))));
    case 'invalid_union':
      if ('options' in issue && Array.isArray(issue.options)) return oneOf(issue.options);
      return l10n.t('Expected another kind of value');
    default:
      return l10n.t('This is not written as expected');
  }
}

function oneOf(values: readonly unknown[]): string {
  return l10n.t('Expected one of: {0}', values.map(String).join(', '));
}

function expectedType(type: string): string {
  switch (type) {
    case 'string':
      return l10n.t('Expected some text');
    case 'number':
      return l10n.t('Expected a number');
    case 'int':
      return l10n.t('Expected a whole number');
    case 'boolean':
      return l10n.t('Expected true or false');
    case 'array':
    case 'tuple':
      return l10n.t('Expected a list');
    case 'object':
    case 'record':
      return l10n.t('Expected an object with named fields');
    default:
      return l10n.t('Expected another kind of value');
  }
}

function atMost(origin: string, limit: number | bigint, inclusive = true): string {
  if (origin === 'string') return l10n.t('Expected at most {0} characters', String(limit));
  if (origin === 'array') return l10n.t('Expected at most {0} items', String(limit));
  return inclusive
    ? l10n.t('Expected {0} or less', String(limit))
    : l10n.t('Expected less than {0}', String(limit));
}

function atLeast(origin: string, limit: number | bigint, inclusive = true): string {
  if (origin === 'string' || origin === 'array')
    return limit === 1
      ? l10n.t('This must not be empty')
      : l10n.t('Expected a length of at least {0}', String(limit));
  return inclusive
    ? l10n.t('Expected {0} or more', String(limit))
    : l10n.t('Expected more than {0}', String(limit));
}
