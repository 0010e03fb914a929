import { useEffect, useState } from "preact/hooks";
import { useCell } from "../state/cell.ts";
import { language, theme } from "../state/preferences.ts";
import { token } from "../state/token.ts";
import { SignIn } from "./sign-in.tsx";
import { SignedIn } from "./signed-in.tsx";

const TICK_MS = 30_000;

/** Everything is drawn again when the language changes, and as the ages of things go up. */
export function App() {
  useCell(language);
  useCell(theme);
  const [, setNow] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  const current = useCell(token);
  return current ? <SignedIn key={current} /> : <SignIn />;
}
