import type { Words } from "../../journal/causes.ts";
import type { Facts, Wording } from "./facts.ts";

const useProxy = (f: Facts): Words => ({
  en: `If your network blocks this provider, as mainland China does many foreign ones, add HTTPS_PROXY=http://127.0.0.1:PORT and NO_PROXY=localhost,127.0.0.1 to ${f.envFile}, with your proxy's HTTP port (often 7890 or 7897 for Clash, 10809 for v2rayN), and run ${f.restart}. The system's proxy setting does not reach the gateway.`,
  zh: `如果当前网络无法直连该服务商（在中国大陆访问许多境外服务商时如此），请在 ${f.envFile} 中加入 HTTPS_PROXY=http://127.0.0.1:端口 和 NO_PROXY=localhost,127.0.0.1，端口填代理软件的 HTTP 端口（Clash 常见为 7890 或 7897，v2rayN 常见为 10809），然后运行 ${f.restart}。“系统代理”开关对网关不起作用。`,
});

const changeProxy = (f: Facts): Words =>
  f.proxySetting.includes(".")
    ? {
        en: `${f.proxySetting} is in openclaw.json; after changing it, run ${f.restart}.`,
        zh: `${f.proxySetting} 位于 openclaw.json，修改后请运行 ${f.restart}。`,
      }
    : {
        en: `The gateway takes ${f.proxySetting} from its service or the shell that started it, or else from ${f.envFile}; after changing it, run ${f.restart}.`,
        zh: `网关的 ${f.proxySetting} 来自它的系统服务或启动它的终端，其次是 ${f.envFile}；修改后请运行 ${f.restart}。`,
      };

export const NETWORK_WORDS = {
  proxy_invalid: {
    case: "proxy-failed",
    detail: (f) => ({ en: `${f.proxySetting} is not a proxy's URL.`, zh: `${f.proxySetting} 不是有效的代理地址。` }),
    advice: (f) => ({
      en: `Write it as http://HOST:PORT, with the http://. ${changeProxy(f).en}`,
      zh: `请写成 http://主机:端口 的形式，不要省略 http://。${changeProxy(f).zh}`,
    }),
  },
  proxy_down: {
    case: "proxy-failed",
    detail: (f) => ({
      en: `The proxy ${f.proxy}, named by ${f.proxySetting}, cannot be reached (${f.seen}).`,
      zh: `无法连接 ${f.proxySetting} 指定的代理 ${f.proxy}（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `Start the proxy and check its port, or remove ${f.proxySetting} if you no longer use it. In WSL or a container, 127.0.0.1 is not the host machine. ${changeProxy(f).en}`,
      zh: `请启动代理软件并核对端口；如果已不再使用，请删除 ${f.proxySetting}。在 WSL 或容器中，127.0.0.1 并不是宿主机。${changeProxy(f).zh}`,
    }),
  },
  proxy_password: {
    case: "proxy-failed",
    detail: (f) => ({
      en: `The proxy ${f.proxy} wants a valid user name and password (HTTP ${f.seen}).`,
      zh: `代理 ${f.proxy} 要求正确的用户名和密码（HTTP ${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `In ${f.proxySetting}, put the user name, a colon, the password and an @ before the host. Write an @ in the password as %40. ${changeProxy(f).en}`,
      zh: `请在 ${f.proxySetting} 的主机名前依次写上用户名、冒号、密码和 @；密码中的 @ 要写成 %40。${changeProxy(f).zh}`,
    }),
  },
  proxy_refuses: {
    case: "proxy-failed",
    detail: (f) => ({
      en: `The proxy ${f.proxy} refuses a tunnel to ${f.host} (HTTP ${f.seen}).`,
      zh: `代理 ${f.proxy} 拒绝建立到 ${f.host} 的隧道（HTTP ${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `Allow ${f.host} in the proxy's rules, and check that the port is its HTTP proxy port, not its control panel's. ${changeProxy(f).en}`,
      zh: `请在代理规则中放行 ${f.host}，并确认所填的是 HTTP 代理端口，而不是控制面板端口。${changeProxy(f).zh}`,
    }),
  },
  proxy_stuck: {
    case: "proxy-failed",
    detail: (f) => ({
      en: `The proxy ${f.proxy} is running, but does not get through to ${f.host} (${f.seen}).`,
      zh: `代理 ${f.proxy} 正在运行，但连不上 ${f.host}（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `Choose another node in the proxy, and check that its subscription has not run out. If ${f.hostname} needs no proxy, give it a direct rule there.`,
      zh: `请在代理软件中更换节点，并确认订阅没有过期。如果 ${f.hostname} 无需代理，请为它添加直连规则。`,
    }),
  },
  proxy_mismatched: {
    case: "proxy-failed",
    detail: (f) => ({
      en: `${f.proxy} accepts a connection, but does not answer as such a proxy would (${f.seen}).`,
      zh: `${f.proxy} 可以连接，但它的响应不像此类代理（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `Give ${f.proxySetting} the proxy's HTTP port, not its SOCKS port, and begin it with http://, even for HTTPS traffic. ${changeProxy(f).en}`,
      zh: `${f.proxySetting} 应填代理的 HTTP 端口而不是 SOCKS 端口；即使代理的是 HTTPS 流量，也以 http:// 开头。${changeProxy(f).zh}`,
    }),
  },
  proxy_untrusted: {
    case: "proxy-failed",
    detail: (f) => ({
      en: `The certificate of the proxy ${f.proxy} is not accepted (${f.seen}).`,
      zh: `代理 ${f.proxy} 自身的证书未通过验证（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `Renew it, or trust its issuer ${f.issuer}: with proxy.tls.caFile for proxy.proxyUrl, otherwise with NODE_EXTRA_CA_CERTS. Then run ${f.restart}.`,
      zh: `请更新该证书，或信任其签发者 ${f.issuer}：使用 proxy.proxyUrl 时设置 proxy.tls.caFile，否则设置 NODE_EXTRA_CA_CERTS。然后运行 ${f.restart}。`,
    }),
  },
  proxy_not_inherited: {
    case: "proxy-failed",
    detail: (f) => ({
      en: `${f.host} answers through this shell's proxy ${f.proxy}. The gateway does not have ${f.proxySetting}, and fails without it (${f.seen}).`,
      zh: `通过当前终端的代理 ${f.proxy} 可以访问 ${f.host}；网关没有 ${f.proxySetting}，直连失败（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `Copy this shell's ${f.proxySetting} into ${f.envFile}, add NO_PROXY=localhost,127.0.0.1, and run ${f.restart}. A service does not inherit a shell's variables.`,
      zh: `请把当前终端的 ${f.proxySetting} 写入 ${f.envFile}，再加上 NO_PROXY=localhost,127.0.0.1，然后运行 ${f.restart}。系统服务不会继承终端里的环境变量。`,
    }),
  },
  name_unknown: {
    case: "dns-failed",
    detail: (f) => ({
      en: `DNS does not know ${f.hostname} (${f.seen}).`,
      zh: `DNS 无法解析 ${f.hostname}（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `Check that this machine is online, and the spelling in ${f.baseUrl.en}. Then try another DNS server: 1.1.1.1, or in China 223.5.5.5. ${useProxy(f).en}`,
      zh: `请确认本机已联网，并检查 ${f.baseUrl.zh} 的拼写；再尝试更换 DNS，如 223.5.5.5 或 119.29.29.29。${useProxy(f).zh}`,
    }),
  },
  dns_silent: {
    case: "dns-failed",
    detail: (f) => ({
      en: `No DNS server answers for ${f.hostname} (${f.seen}).`,
      zh: `解析 ${f.hostname} 时 DNS 服务器没有响应（${f.seen}）。`,
    }),
    advice: () => ({
      en: "Check that this machine is online. A VPN or proxy that was closed may have left its DNS server behind: restart it, or set 1.1.1.1, or in China 223.5.5.5.",
      zh: "请确认本机已联网。VPN 或代理软件退出后可能残留它的 DNS 设置：请重新启动它，或把 DNS 改为 223.5.5.5 或 119.29.29.29。",
    }),
  },
  name_poisoned: {
    case: "dns-failed",
    detail: (f) => ({
      en: `${f.hostname} resolves to ${f.address}, which is this machine.`,
      zh: `${f.hostname} 被解析到了本机地址 ${f.address}，DNS 可能被污染或屏蔽。`,
    }),
    advice: (f) => ({
      en: `Remove it from the hosts file or the DNS filter that blocks it. ${useProxy(f).en}`,
      zh: `请把它从 hosts 文件或 DNS 过滤规则中移除。${useProxy(f).zh}`,
    }),
  },
  no_connection: {
    case: "provider-unreachable",
    detail: (f) => ({
      en: `No TCP connection to ${f.host} can be made (${f.seen}).`,
      zh: `无法与 ${f.host} 建立 TCP 连接（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `Check the network, the firewall, and the host and port in ${f.baseUrl.en}. ${useProxy(f).en}`,
      zh: `请检查网络、防火墙，以及 ${f.baseUrl.zh} 中的主机和端口。${useProxy(f).zh}`,
    }),
  },
  local_down: {
    case: "provider-unreachable",
    detail: (f) => ({
      en: `The local model server of ${f.provider} is not running at ${f.host} (${f.seen}).`,
      zh: `${f.provider} 的本地模型服务没有在 ${f.host} 上运行（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `Start it (for LM Studio: \`lms server start\`), or correct the port in ${f.baseUrl.en}. In WSL or a container, ${f.hostname} is not the host machine.`,
      zh: `请启动它（LM Studio 可运行 \`lms server start\`），或更正 ${f.baseUrl.zh} 中的端口。在 WSL 或容器中，${f.hostname} 并不是宿主机。`,
    }),
  },
  ollama_down: {
    case: "provider-unreachable",
    detail: (f) => ({
      en: `Ollama is not running at ${f.host} (${f.seen}).`,
      zh: `Ollama 没有在 ${f.host} 上运行（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `Open the Ollama app, or run \`ollama serve\`. In WSL or a container, ${f.hostname} is not the host machine.`,
      zh: `请打开 Ollama 应用，或运行 \`ollama serve\`。在 WSL 或容器中，${f.hostname} 并不是宿主机。`,
    }),
  },
  lan_down: {
    case: "provider-unreachable",
    detail: (f) => ({
      en: `The model server at ${f.host}, on your own network, takes no connection (${f.seen}).`,
      zh: `局域网内的模型服务 ${f.host} 无法连接（${f.seen}）。`,
    }),
    advice: () => ({
      en: "Check that its machine is on and still has that address, that its firewall admits the port, and that the server runs and listens on more than loopback (for Ollama: OLLAMA_HOST=0.0.0.0).",
      zh: "请确认那台机器已开机且地址未变、防火墙已放行该端口，并且服务正在运行、不是只监听本机回环地址（Ollama 需设置 OLLAMA_HOST=0.0.0.0）。",
    }),
  },
  handshake_cut: {
    case: "tls-failed",
    detail: (f) => ({
      en: `${f.host} takes a connection, but the TLS handshake does not finish (${f.seen}).`,
      zh: `可以连上 ${f.host}，但 TLS 握手未能完成（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `A firewall that filters by host name does this, and so does a VPN whose node is down. ${useProxy(f).en}`,
      zh: `按域名过滤的防火墙，或节点已失效的 VPN（TUN 模式），都会造成这种情况。${useProxy(f).zh}`,
    }),
  },
  not_tls: {
    case: "tls-failed",
    detail: (f) => ({ en: `${f.host} does not speak TLS.`, zh: `${f.host} 没有使用 TLS。` }),
    advice: (f) => ({
      en: `Check the port in ${f.baseUrl.en}. If the server is your own and serves plain HTTP, begin the address with http://.`,
      zh: `请检查 ${f.baseUrl.zh} 中的端口。如果这是你自己的纯 HTTP 服务，请把地址改为以 http:// 开头。`,
    }),
  },
  certificate_untrusted: {
    case: "tls-failed",
    detail: (f) => ({
      en: `The certificate of ${f.host} is self-signed, or from an issuer that the gateway does not trust: ${f.issuer} (${f.seen}).`,
      zh: `${f.host} 的证书是自签名的，或其签发者 ${f.issuer} 不受网关信任（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `If that is your own server, company or antivirus, set NODE_EXTRA_CA_CERTS to its CA's PEM file in the shell that starts the gateway; for a service, then run \`${f.openclaw} gateway install --force\`. If not, someone is intercepting the connection: change networks. Do not turn verification off.`,
      zh: `如果它属于你自己的服务器、公司或杀毒软件，请在启动网关的终端里把 NODE_EXTRA_CA_CERTS 设为其 CA 的 PEM 文件；以系统服务运行时，再执行 \`${f.openclaw} gateway install --force\`。否则说明连接正被拦截，请更换网络。不要关闭证书验证。`,
    }),
  },
  certificate_misnamed: {
    case: "tls-failed",
    detail: (f) => ({
      en: `${f.host} shows a certificate for another host (${f.seen}).`,
      zh: `${f.host} 出示的证书属于另一个域名（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `Check the host in ${f.baseUrl.en}. If it is right, a Wi-Fi login page, the hosts file or a forged DNS answer leads elsewhere. ${useProxy(f).en}`,
      zh: `请检查 ${f.baseUrl.zh} 中的域名。如果没有写错，可能是 Wi-Fi 登录页、hosts 文件或 DNS 污染把连接引到了别处。${useProxy(f).zh}`,
    }),
  },
  certificate_expired: {
    case: "tls-failed",
    detail: (f) => ({
      en: `The certificate of ${f.host} expired on ${f.validUntil}.`,
      zh: `${f.host} 的证书已于 ${f.validUntil} 过期。`,
    }),
    advice: (f) => ({
      en: `If ${f.now} is the right time, only the server's operator can mend this, by renewing it. Do not turn verification off.`,
      zh: `如果本机时间 ${f.now} 无误，只能由该服务的运营方更新证书。不要关闭证书验证。`,
    }),
  },
  certificate_early: {
    case: "tls-failed",
    detail: (f) => ({
      en: `The certificate of ${f.host} is not valid before ${f.validFrom}.`,
      zh: `${f.host} 的证书要到 ${f.validFrom} 才生效。`,
    }),
    advice: () => ({
      en: "Wait until then, or ask the server's operator to issue it again.",
      zh: "请等到证书生效，或请该服务的运营方重新签发。",
    }),
  },
  clock_wrong: {
    case: "tls-failed",
    detail: (f) => ({
      en: `This machine's clock says ${f.now}${f.serverTime && `, and the server's ${f.serverTime}`}, so the certificate on the way to ${f.host} looks invalid (${f.seen}).`,
      zh: `本机时间为 ${f.now}${f.serverTime && `，而服务器时间为 ${f.serverTime}`}，因此访问 ${f.host} 时证书被判为无效（${f.seen}）。`,
    }),
    advice: () => ({
      en: "Set the clock: `sudo timedatectl set-ntp true` on Linux, `sudo sntp -sS time.apple.com` on macOS, `w32tm /resync` on Windows. In China, ntp.aliyun.com is a time server within reach.",
      zh: "请校准系统时间：Linux 运行 `sudo timedatectl set-ntp true`，macOS 运行 `sudo sntp -sS time.apple.com`，Windows 运行 `w32tm /resync`。国内可使用时间服务器 ntp.aliyun.com。",
    }),
  },
  cut_off: {
    case: "provider-unreachable",
    detail: (f) => ({
      en: `${f.host} takes a connection, but gives no HTTP answer (${f.seen}).`,
      zh: `可以连上 ${f.host}，但得不到 HTTP 响应（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `Check the port, and http:// against https://, in ${f.baseUrl.en}. If the server is your own, read its log; otherwise see the provider's status page.`,
      zh: `请检查 ${f.baseUrl.zh} 的端口，以及 http:// 和 https:// 是否写反。自建服务请查看其日志，否则请查看服务商的状态页。`,
    }),
  },
  silent: {
    case: "provider-unreachable",
    detail: (f) => ({
      en: `${f.host} takes a connection, but has not answered after 3 seconds.`,
      zh: `可以连上 ${f.host}，但 3 秒后仍没有响应。`,
    }),
    advice: () => ({
      en: "It may only be slow. If turns hang too, restart the server if it is your own, or see the provider's status page.",
      zh: "它可能只是较慢。如果对话也卡住，自建服务请重启，否则请查看服务商的状态页。",
    }),
  },
  not_api: {
    case: "provider-unreachable",
    detail: (f) => ({
      en: `${f.host} answers with a web page or a redirect, not as a model API (${f.seen}).`,
      zh: `${f.host} 返回的是网页或跳转，而不是模型接口（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `If turns fail, compare ${f.baseUrl.en} with the provider's manual: it often lacks /v1 or https://. On public Wi-Fi, log in first.`,
      zh: `如果对话失败，请对照服务商文档核对 ${f.baseUrl.zh}，常见错误是漏了 /v1 或没用 https://。使用公共 Wi-Fi 时请先登录。`,
    }),
  },
  region: {
    case: "provider-unreachable",
    detail: (f) => ({
      en: `${f.host} does not serve the country that the request comes from (${f.seen}).`,
      zh: `${f.host} 不向请求来源所在的国家或地区提供服务（${f.seen}）。`,
    }),
    advice: (f) => ({
      en: `The key is not at fault. Choose a provider that serves your region, with \`${f.openclaw} configure\`. If a proxy or VPN is on, the country that counts is its exit's: check that against the provider's list.`,
      zh: `这不是密钥的问题。请用 \`${f.openclaw} configure\` 改选在你所在地区提供服务的服务商。如果开着代理或 VPN，服务商看到的是其出口所在地区，请对照服务商支持的地区列表。`,
    }),
  },
  was_unreachable: {
    case: "provider-unreachable",
    detail: (f) => ({
      en: `The relay could not reach ${f.host} (${f.seen}).`,
      zh: `中继未能连上 ${f.host}（${f.seen}）。`,
    }),
    advice: () => ({
      en: "The network probes of `clawmend check` say whether it is back, and which layer fails.",
      zh: "`clawmend check` 的网络检查会说明它是否已恢复，以及故障出在哪一层。",
    }),
  },
} satisfies Record<string, Wording>;
