/** On whatever comes from another machine. */
export interface OnHost {
  readonly host?: string;
  /** Its host cannot be reached, and was last heard at this time. */
  readonly staleSince?: number;
}

/** A host that is not connected. */
export interface HostTrouble {
  readonly host: string;
  /** Undefined while the first attempt runs. */
  readonly problem?: string;
  readonly isTrying: boolean;
  /** A copy of our command would mend it. */
  readonly takesCopy: boolean;
}

export interface HostsState {
  readonly hostTroubles: readonly HostTrouble[];
}

/** The id here of a host's session or prompt. It ends in that host's name, so a host cannot name one of ours. */
export function idOnHost(id: string, host: string): string {
  return `${id}@${host}`;
}

/** Undefined for an id of this machine. */
export function splitHostId(
  text: string | undefined,
): { readonly id: string; readonly host: string } | undefined {
  const at = text?.indexOf('@') ?? -1;
  return text === undefined || at < 0 ? undefined : { id: text.slice(0, at), host: text.slice(at + 1) };
}

/** As its own machine has it. */
export function ownIdOf(id: string): string {
  return splitHostId(id)?.id ?? id;
}
