/** Makes a function that loads something once. After a failure, the next call tries again. */
export function loadedOnce<T>(load: (attempt: number) => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  let attempts = 0;
  return () =>
    (loading ??= load(attempts++).catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
}

/** A browser remembers that a script has failed to load, so each further attempt needs another address. */
export function freshAddress(script: string, attempt: number): string {
  return attempt ? `${script}?${String(attempt)}` : script;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
