/** For reading a broken install, where any file may be gone, closed to us or garbled. */
export function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
