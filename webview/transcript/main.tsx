import { mount } from '../mount';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { TranscriptIntent, TranscriptPageState } from '../../shared/transcript';
import type { ViewerPlace } from '../changes/place';
import { openChannel } from '../channel';
import { Viewer } from './Viewer';

/** All that the editor keeps of the tab, to bring it back with its window. */
interface Kept {
  readonly session: string;
  readonly place?: ViewerPlace;
}

const { send, connect, memory } = openChannel<TranscriptIntent, TranscriptPageState, Kept>();
const useTranscript = create<Partial<TranscriptPageState>>(() => ({}));
const usePlace = create<ViewerPlace>(() => memory.load()?.place ?? {});

function save(): void {
  const session = useTranscript.getState().header?.id;
  if (session !== undefined) memory.save({ session, place: usePlace.getState() });
}

function keep(change: ViewerPlace): void {
  usePlace.setState(change);
  save();
}

function Page(): ReactNode {
  const state = useTranscript();
  const place = usePlace();
  return (
    // The host's first message has every slice.
    state.header && (
      <main className="transcript-page">
        <Viewer state={state as TranscriptPageState} send={send} place={place} keep={keep} />
      </main>
    )
  );
}

connect((slices) => {
  useTranscript.setState(slices);
  if (slices.header) save();
});
mount(<Page />);
