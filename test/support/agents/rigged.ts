import type { ChatClient } from '../models/chat';

/** A further agent's real CLI, and what it needs to open at its prompt and talk to a stand-in model. */
export interface RiggedAgent {
  /** Also the name of its executable. */
  readonly id: string;
  readonly label: string;
  /** Pinned, because tests read its private formats. */
  readonly npm: { readonly name: string; readonly version: string };
  readonly client: ChatClient;
  /** What `--model` takes before a model's name. */
  readonly modelPrefix?: string;
  /** The calls that replace a text in a file. */
  edit(file: string, before: string, after: string): [name: string, input: object][];
  /** Writes its configuration, with the models `stand-in` and `other`. Returns the variables that it needs. */
  prepare(home: string, modelUrl: string): Promise<Record<string, string>>;
  /** Spares a folder its trust dialog. */
  trust?(home: string, project: string): Promise<void>;
}
