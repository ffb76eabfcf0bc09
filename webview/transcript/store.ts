import { create } from 'zustand';
import type { TranscriptIntent, TranscriptPageState } from '../../shared/transcript';
import { openChannel } from '../channel';

export const { send, connect } = openChannel<TranscriptIntent, TranscriptPageState>();

export const useTranscript = create<Partial<TranscriptPageState>>(() => ({}));
