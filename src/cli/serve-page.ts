import type { RequestListener } from "node:http";
import { refuse } from "../relay/refusals.ts";
import type { AppOptions } from "../web/app.ts";

/** Loads the page's server at the first request for it. If it cannot be loaded, only the page is lost. */
export function lazyPage(options: AppOptions): RequestListener {
  let app: Promise<RequestListener> | undefined;
  return (message, response) => {
    app ??= import("../web/app.ts").then(({ createApp }) => createApp(options));
    app
      .then((handle) => handle(message, response))
      .catch((error: Error) => {
        options.log.problem(`The page cannot be served; turns go on. ${error.message}`);
        if (response.headersSent) response.destroy();
        else refuse(response, 503, "page", "the page cannot be served. Restart `clawmend serve`");
      });
  };
}
