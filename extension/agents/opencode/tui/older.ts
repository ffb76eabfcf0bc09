// Adds what the interface lacks before 1.15.
import type { Api, Session } from './api';

interface Older {
  readonly state: { readonly session: { get?: Api['state']['session']['get'] } };
  keymap?: Api['keymap'];
  readonly command?: { trigger(name: string): unknown };
}

export function complete(api: Api): void {
  const older: Older = api;
  older.state.session.get ??= sessionsOf(api);
  older.keymap ??= { dispatchCommand: (name) => older.command?.trigger(name) };
}

function sessionsOf({ client, event }: Api): (id: string) => Session | undefined {
  const known = new Map<string, Session | undefined>();
  for (const type of ['session.created', 'session.updated'] as const)
    event.on(type, ({ properties: { info } }) => known.set(info.id, info));
  return (sessionID) => {
    if (!known.has(sessionID)) {
      known.set(sessionID, undefined);
      client.session.get({ sessionID }).then(
        ({ data }) => known.set(sessionID, known.get(sessionID) ?? data),
        () => known.delete(sessionID),
      );
    }
    return known.get(sessionID);
  };
}
