import { create } from 'zustand';
import type { TranscriptIntent, TranscriptState } from '../../shared/transcript';
import { openChannel } from '../channel';

export const { send, connect } = openChannel<TranscriptIntent, TranscriptState>();

export const useTranscript = create<Partial<TranscriptState>>(() => ({}));
