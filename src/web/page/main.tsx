import { render } from "preact";
import { App } from "./frame/app.tsx";
import { followPreferences } from "./state/preferences.ts";
import { followAddress } from "./state/route.ts";
import { followOtherTabs } from "./state/token.ts";

followAddress();
followOtherTabs();
followPreferences();
render(<App />, document.getElementById("app") ?? document.body);
