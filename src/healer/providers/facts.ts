import { join } from "node:path";
import type { Words } from "../../journal/causes.ts";
import { mistypedInFiles } from "../../openclaw/environment.ts";
import { openclawCommand } from "../commands.ts";
import { timeText } from "../words.ts";
import { modelIdOf } from "./endpoints.ts";
import type { Case, Standing, Trouble } from "./trouble.ts";

export type Facts = ReturnType<typeof factsOf>;

export interface Wording {
  case: Case;
  detail(facts: Facts): Words;
  advice(facts: Facts): Words;
}

/** All that a text may name. An address gives only its host: its path or password may be a secret. */
export function factsOf({ model, endpoint }: Standing, trouble: Trouble) {
  const { id, url, install } = endpoint;
  const { seen, proxy, certificate, address = "", place = `models.providers.${id}`, waitMs = 0 } = trouble;
  const proxyUrl = URL.parse(proxy?.url ?? "");
  const openclaw = openclawCommand(install);
  return {
    provider: id,
    model,
    host: url.host,
    hostname: url.hostname,
    // Behind the relay, the config holds the relay's address.
    baseUrl: endpoint.relay
      ? {
          en: `models.providers.${id}.baseUrl (run \`clawmend uninstall\` before the edit, and \`clawmend setup\` after it)`,
          zh: `models.providers.${id}.baseUrl（修改前先运行 \`clawmend uninstall\`，改完再运行 \`clawmend setup\`）`,
        }
      : { en: `models.providers.${id}.baseUrl`, zh: `models.providers.${id}.baseUrl` },
    seen,
    address,
    place,
    waitSeconds: Math.ceil(waitMs / 1000),
    proxy: proxyUrl?.host ? `${proxyUrl.protocol}//${proxyUrl.host}` : "",
    proxySetting: proxy?.setting ?? "",
    envFile: join(install.stateDir, ".env"),
    mistyped: (): Words | undefined => mistypedInFiles(install, place),
    openclaw,
    restart: `\`${openclaw} gateway restart\``,
    providerArgument: asArgument(id),
    modelArgument: asArgument(modelIdOf(model)),
    issuer: JSON.stringify(certificate?.issuer.slice(0, 80) ?? ""),
    validFrom: timeOf(certificate?.from),
    validUntil: timeOf(certificate?.until),
    serverTime: certificate?.serverTime ? timeOf(certificate.serverTime) : "",
    now: timeOf(Date.now()),
  };
}

export function timeOf(ms: number | undefined): string {
  return ms ? timeText(ms) : "?";
}

/** The owner pastes these commands into a shell, and no quoting is safe in all of them. */
function asArgument(name: string): string {
  return /^\w[\w.:/@-]*$/.test(name) ? name : "NAME";
}
