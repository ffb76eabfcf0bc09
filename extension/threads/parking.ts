import * as l10n from '@vscode/l10n';
import type { Parked } from '../../shared/threads';
import { digestOf } from '../system/digest';
import { ThreadChanges } from './changes';
import type { ThreadFolder } from './folder';
import { dayOf } from './names';
import { parkedIn } from './readme';

export function park(folder: ThreadFolder, thread: string, topic: string, now: Date): Promise<void> {
  return ThreadChanges.make(folder, async (changes) => {
    (await changes.readme(thread)).add('Parked', [`[${dayOf(now)}] ${topic}`]);
  });
}

/** A page names a parked topic by this. */
export function topicIdOf({ date = '', topic }: Parked): string {
  return digestOf(`${date}\n${topic}`, 16);
}

/**
 * A parked topic becomes the next step, so that it is not lost if nobody gets to it.
 * `reference` is its text or its id. Without one, it is the first.
 */
export function pop(folder: ThreadFolder, thread: string, reference?: string): Promise<Parked | undefined> {
  return ThreadChanges.make(folder, async (changes) => {
    const readme = await changes.readme(thread);
    const wanted = readme
      .list('Parked')
      .find((each) => [undefined, parkedIn(each).topic, topicIdOf(parkedIn(each))].includes(reference));
    if (wanted === undefined && reference !== undefined)
      throw new Error(l10n.t('That topic is not parked in "{0}".', thread));
    const [text, ...more] = readme.take('Parked', wanted) ?? [];
    if (text === undefined) return undefined;
    const parked = parkedIn(text);
    const listed =
      readme.list('Next steps').includes(parked.topic) && readme.take('Next steps', parked.topic);
    readme.add('Next steps', [...(listed || [parked.topic]), ...more], 'first');
    return parked;
  });
}
