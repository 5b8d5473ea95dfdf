import { useRef, useState } from 'react';

export interface Action {
  /** Does nothing while the last one is under way, so a double click writes once. */
  readonly run: (work: () => Promise<unknown>) => void;
  readonly isBusy: boolean;
  /** What the last one threw. Show it with `<Refusal>`, beside the control. */
  readonly error: unknown;
  readonly clear: () => void;
}

/** The progress and the refusal of a write. */
export function useAction(): Action {
  const [state, setState] = useState<{ isBusy: boolean; error?: unknown }>({ isBusy: false });
  const isRunning = useRef(false);

  async function attempt(work: () => Promise<unknown>): Promise<void> {
    isRunning.current = true;
    setState({ isBusy: true });
    try {
      await work();
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, error });
    } finally {
      isRunning.current = false;
    }
  }

  return {
    run: (work) => void (isRunning.current || attempt(work)),
    isBusy: state.isBusy,
    error: state.error,
    clear: () => setState(({ isBusy }) => ({ isBusy })),
  };
}
