import { findTerminalAgent, type Home, keyOfHome, type Transcript } from '../../agents';

const DAY_MS = 86_400_000;
const WARNING_DAYS = 5;

export function expires({ agent }: Pick<Home, 'agent'>): boolean {
  return findTerminalAgent(agent)?.expiry !== undefined;
}

/** One look at the agents' settings, each of which it reads once. */
export class Retention {
  readonly #days = new Map<string, Promise<number>>();

  /** Undefined unless the agent will delete the transcript soon. */
  async daysLeftIfFew({ modifiedAt }: Transcript, home: Home, project?: string): Promise<number | undefined> {
    const days = await this.#daysKept(home, project);
    const daysLeft = Math.max(0, Math.round((modifiedAt - Date.now()) / DAY_MS + days));
    return days === Infinity || daysLeft > Math.min(WARNING_DAYS, days / 2) ? undefined : daysLeft;
  }

  #daysKept(home: Home, project: string | undefined): Promise<number> {
    const key = `${keyOfHome(home)}\0${project ?? ''}`;
    const days =
      this.#days.get(key) ??
      findTerminalAgent(home.agent)?.expiry?.daysKept(home.folder, project) ??
      Promise.resolve(Infinity);
    this.#days.set(key, days);
    return days;
  }
}
