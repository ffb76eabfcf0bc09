// What the user is told of a request whose connection has dropped.
import * as l10n from '@vscode/l10n';
import { parseValue } from '../system/json';
import { lastWordsOf } from './problems';
import { type Outcome, REQUESTS } from './protocol';

export interface Verdict {
  readonly hasArrived: boolean;
  readonly message: string;
  readonly text: string | undefined;
}

interface Request {
  readonly host: string;
  readonly subject: string;
  readonly text?: string | undefined;
}

/** Null is for one that its host has begun and not ended. */
export function verdictOn({ host, subject, text }: Request, outcome: Outcome | null): Verdict {
  const warning = (message: string): Verdict => ({ hasArrived: false, message, text });
  if (outcome === null)
    return warning(
      l10n.t(
        '{0} has arrived on {1}, which has not said how it went. Look before you send it again.',
        subject,
        host,
      ),
    );
  if ('failure' in outcome)
    return warning(l10n.t('{0} has had no effect on {1}. {2}', subject, host, outcome.failure));
  // A command says by its exit code that it has failed.
  const ran = parseValue(REQUESTS.command[1], outcome.value);
  if (ran.ok && ran.value.code !== 0)
    return warning(
      l10n.t('{0} has ended with an error on {1}. {2}', subject, host, lastWordsOf(ran.value.stderr)),
    );
  return { hasArrived: true, message: l10n.t('{0} has arrived on {1}.', subject, host), text };
}

/** For one whose host can no longer be asked. */
export function verdictAtRemoval({ host, subject, text }: Request): Verdict {
  const message = l10n.t(
    '{0} may not have arrived on {1}, which is no longer in your list. Look before you send it again.',
    subject,
    host,
  );
  return { hasArrived: false, message, text };
}
