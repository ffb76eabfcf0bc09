import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { LINKED_VARIABLES } from '../protocol';

type Variables = Readonly<Record<string, unknown>>;

/** A terminal's sockets die with its editor. The agent gets links instead, which follow the latest client. */
export class Links {
  readonly #targets = new Map<string, string>();

  constructor(private readonly folder: string) {}

  /** Returns the variables that now have a link, each with its path. */
  pointAt(variables: Variables): Record<string, string> {
    const linked: Record<string, string> = {};
    for (const [variable, name] of Object.entries(LINKED_VARIABLES)) {
      const [target, link] = [variables[variable], join(this.folder, name)];
      if (typeof target !== 'string' || !isAbsolute(target) || target === link) continue;
      this.#targets.set(link, target);
      if (this.#point(link, target)) linked[variable] = link;
    }
    return linked;
  }

  restore(): void {
    if (!existsSync(this.folder)) for (const [link, target] of this.#targets) this.#point(link, target);
  }

  #point(link: string, target: string): boolean {
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      rmSync(`${link}.new`, { force: true });
      symlinkSync(target, `${link}.new`);
      renameSync(`${link}.new`, link);
      return true;
    } catch {
      return false;
    }
  }
}
