import { isLocalHost, isLoopback } from "../../config/addresses.ts";
import type { ProxyChoice } from "../../openclaw/routing/proxy.ts";
import { MINUTE_MS } from "../../system/time.ts";
import type { Endpoint } from "./endpoints.ts";
import type { Breakdown } from "./request.ts";
import type { Kind, Trouble } from "./trouble.ts";

const CLOCK_SLACK_MS = 10 * MINUTE_MS;

/** Says what a request that got no answer means. */
export function readBreakdown(breakdown: Breakdown, endpoint: Endpoint, proxy: ProxyChoice | undefined): Trouble {
  const { hop, layer, code, address, certificate } = breakdown;
  const isClockOff = Math.abs((certificate?.serverTime ?? Date.now()) - Date.now()) > CLOCK_SLACK_MS;
  const kind = isClockOff
    ? "clock_wrong"
    : hop === "proxy"
      ? proxyKind(breakdown)
      : layer === "tls"
        ? tlsKind(breakdown, proxy !== undefined)
        : plainKind(breakdown, endpoint);
  // A slow list of models says little about a turn.
  return { kind, seen: code, address, certificate, proxy, isDoubtful: kind === "silent" };
}

function proxyKind({ layer, code, certificate }: Breakdown): Kind {
  if (layer === "address") return "proxy_invalid";
  if (layer === "dns" || layer === "tcp") return "proxy_down";
  if (certificate) return "proxy_untrusted";
  if (code === "407" || code === "401") return "proxy_password";
  if (/^[34]\d\d$/.test(code)) return "proxy_refuses";
  return /^5\d\d$|timeout/.test(code) && layer === "tunnel" ? "proxy_stuck" : "proxy_mismatched";
}

function tlsKind({ code, certificate }: Breakdown, isProxied: boolean): Kind {
  if (code === "CERT_HAS_EXPIRED") return "certificate_expired";
  if (code === "CERT_NOT_YET_VALID") return certificate?.serverTime ? "certificate_early" : "clock_wrong";
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID") return "certificate_misnamed";
  if (certificate) return "certificate_untrusted";
  if (/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/.test(code)) return "not_tls";
  // Clash and its kin grant a tunnel before they have reached the other end.
  return isProxied && !code.startsWith("ERR_SSL") ? "proxy_stuck" : "handshake_cut";
}

function plainKind({ layer, code, address = "" }: Breakdown, { url, api }: Endpoint): Kind {
  if (layer === "dns") return code === "ENOTFOUND" ? "name_unknown" : "dns_silent";
  if (layer === "http") return code === "timeout" ? "silent" : "cut_off";
  if (isLoopback(url.hostname) || url.hostname === "0.0.0.0") return api === "ollama" ? "ollama_down" : "local_down";
  if (isLocalHost(url.hostname)) return "lan_down";
  const leadsNowhere = url.port === "" && /^(?:127\.|0\.0\.0\.0$|::1?$)/.test(address);
  return leadsNowhere ? "name_poisoned" : "no_connection";
}
