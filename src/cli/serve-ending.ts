const PARENT_CHECK_MS = 1000;

/** A second signal ends the process. The listener stays, or a library's own would see none and end it at the first. */
export function onSignal(act: (name: string) => void): void {
  let isSecond = false;
  for (const name of ["SIGINT", "SIGTERM"]) {
    process.on(name, () => {
      if (isSecond) process.exit(1);
      isSecond = true;
      act(name);
    });
  }
}

export function whenGone(pid: number, act: () => void): void {
  const timer = setInterval(() => {
    try {
      process.kill(pid, 0);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ESRCH") return;
      clearInterval(timer);
      act();
    }
  }, PARENT_CHECK_MS).unref();
}
