import { basename, join, sep } from 'node:path';
import { messageOf } from '../../../system/errors';
import { listFolder } from '../../../system/files';
import type { Listing, SpendingReader, Transcript } from '../../archive';
import type { Bookmark, Pass } from '../../findings';
import { statTranscript } from '../../logs';
import { siftLog } from '../../sifting';
import { type Spending, Spent } from '../../spending';
import { relativesOf } from '../forks';
import { listSubagents, parentIdOf, subagentFolder } from '../subagents';
import { SpendingSifter } from './sifter';

const TRANSCRIPT_NAME = /^(?!\.)(.+)\.jsonl$/;

export class ClaudeSpendingReader implements SpendingReader {
  constructor(private readonly folder: string) {}

  async list(near?: Transcript): Promise<Listing> {
    if (near) return { transcripts: await familyOf(near), problems: [] };
    const [transcripts, problems]: [Transcript[][], string[]] = [[], []];
    const note = (error: unknown): [] => (problems.push(messageOf(error)), []);
    const projects = join(this.folder, 'projects');
    for (const project of await listFolder(projects).catch(note)) {
      const folder = join(projects, project);
      for (const name of await listFolder(folder).catch(note)) {
        try {
          transcripts.push(transcriptsAt(folder + sep + name, name));
        } catch (error) {
          note(error);
        }
      }
    }
    return { transcripts: transcripts.flat(), problems };
  }

  read({ id, file }: Transcript, bookmark: Bookmark | undefined): Promise<Pass<Spending>> {
    return Promise.resolve(
      siftLog(
        [{ file, start: 0 }],
        '',
        bookmark,
        new Spent(),
        (memory) => new SpendingSifter(memory, id, id.startsWith('agent-')),
      ),
    );
  }
}

/** A folder of subagents counts whether or not its conversation is still there. */
function transcriptsAt(path: string, name: string): Transcript[] {
  const id = TRANSCRIPT_NAME.exec(name)?.[1];
  return id === undefined
    ? listSubagents(subagentFolder(path), name)
    : [statTranscript(id, path) ?? []].flat();
}

/** With the others that may hold the same replies. */
async function familyOf(transcript: Transcript): Promise<Transcript[]> {
  const { id, file } = transcript;
  if (parentIdOf(file) !== undefined) return [transcript];
  const relatives = (await relativesOf(file)).flatMap((other) => transcriptsAt(other, basename(other)));
  return [transcript, ...listSubagents(subagentFolder(file), id), ...relatives];
}
