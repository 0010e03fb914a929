import { useEffect } from "preact/hooks";
import { Pending } from "../parts/pending.tsx";
import { focusTitle } from "../parts/view.tsx";
import { useCell } from "../state/cell.ts";
import { followChanges } from "../state/changes.ts";
import { MeContext } from "../state/me.ts";
import { say } from "../state/preferences.ts";
import { route } from "../state/route.ts";
import { useRead } from "../state/use-read.ts";
import { W } from "../words.ts";
import { Account } from "./account.tsx";
import { Connection } from "./connection.tsx";
import { Navigation } from "./navigation.tsx";
import { Routed } from "./routed.tsx";
import { TopBar } from "./top-bar.tsx";

export function SignedIn() {
  const me = useRead("/me", {}, { isLive: false });
  const path = useCell(route);
  const isKnown = me.data !== undefined;
  useEffect(() => (isKnown ? followChanges() : undefined), [isKnown]);
  return (
    <MeContext.Provider value={me.data}>
      {/* biome-ignore lint/a11y/useValidAnchor: to follow it would change the route, which is in the fragment too */}
      <a
        class="skip"
        href="#main"
        onClick={(event) => {
          event.preventDefault();
          focusTitle();
        }}
      >
        {say(W.skip)}
      </a>
      <TopBar account={me.data && <Account me={me.data} />}>
        <Navigation path={path} />
        {isKnown && <Connection />}
      </TopBar>
      <main id="main">{isKnown ? <Routed key={path} path={path} /> : <Pending reading={me} />}</main>
    </MeContext.Provider>
  );
}
