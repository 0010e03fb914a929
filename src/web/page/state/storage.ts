const PREFIX = "clawmend.";

/** A browser may refuse storage, as in a private window. The page then works until it is closed. */
function shelf(area: "localStorage" | "sessionStorage") {
  function guarded<Result>(use: (storage: Storage) => Result): Result | undefined {
    try {
      return use(window[area]);
    } catch {
      return undefined;
    }
  }
  return {
    read: (name: string): string | undefined => guarded((storage) => storage.getItem(PREFIX + name)) ?? undefined,
    write: (name: string, value: string | undefined): void =>
      guarded((storage) =>
        value === undefined ? storage.removeItem(PREFIX + name) : storage.setItem(PREFIX + name, value),
      ),
    clear: (): void =>
      guarded((storage) => {
        for (const key of Object.keys(storage)) if (key.startsWith(PREFIX)) storage.removeItem(key);
      }),
  };
}

export const settings = shelf("localStorage");
/** Edits in progress. A phone may reload a tab whenever it is in the background. */
export const drafts = shelf("sessionStorage");
