import type { Case } from "../case.ts";

export const NETWORK_CASES: Case[] = [
  {
    id: "dns-failed",
    category: "network",
    title: { en: "A host name does not resolve", zh: "域名无法解析" },
    advice: {
      en: "Check the name's spelling, and the DNS of the machine or container that runs the gateway. Where only a proxy can resolve outside names, set `proxy.proxyUrl`.",
      zh: "请检查域名的拼写，以及运行网关的机器或容器的 DNS。如果只有代理能解析外部域名，请设置 `proxy.proxyUrl`。",
    },
    symptoms: {
      en: [
        "the api host name cannot be resolved",
        "dns lookups fail inside the container",
        "name resolution broke when the vpn came up",
      ],
      zh: ["域名解析失败", "容器里 DNS 不通", "域名被污染，解析到错误的地址"],
      de: ["Die Namensauflösung schlägt fehl", "Der Hostname lässt sich im Container nicht auflösen"],
    },
    keywords: "dns, 解析失败, auflösen",
    errors: [
      "ENOTFOUND",
      "EAI_AGAIN",
      "getaddrinfo",
      "Could not resolve host",
      "NXDOMAIN",
      "Temporary failure in name resolution",
    ],
  },
  {
    id: "proxy-failed",
    category: "network",
    title: { en: "The proxy fails, or is not used", zh: "代理不可用或未生效" },
    advice: {
      en: "A service does not see your shell's proxy variables. Set `proxy.proxyUrl`, test it with `openclaw proxy validate`, and restart the gateway. Telegram also has `channels.telegram.proxy`.",
      zh: "系统服务读不到终端里的代理变量。请设置 `proxy.proxyUrl`，用 `openclaw proxy validate` 测试，再重启网关。Telegram 还可单独设置 `channels.telegram.proxy`。",
    },
    symptoms: {
      en: [
        "it ignores my proxy although curl works through it",
        "nothing gets out from behind the company proxy",
        "the socks proxy is down",
        "media downloads bypass the proxy",
      ],
      zh: ["设置了代理但是请求不走代理", "不开梯子就连不上", "代理软件关了以后全部超时", "公司内网要走代理才能出去"],
      de: ["Der Proxy wird ignoriert", "Hinter dem Firmenproxy kommt keine Verbindung zustande"],
    },
    keywords: "proxy, tinyproxy, squid, socks, vpn, 代理, 梯子",
    errors: [
      "Proxy Authentication Required",
      "tunneling socket could not be established",
      "Proxy response",
      "ERR_PROXY_CONNECTION_FAILED",
    ],
  },
  {
    id: "tls-failed",
    category: "network",
    title: { en: "A TLS certificate is not trusted", zh: "TLS 证书不受信任" },
    advice: {
      en: "Check the machine's clock. If a proxy or virus scanner inspects TLS, name its root certificate in NODE_EXTRA_CA_CERTS in the service's environment. Do not turn verification off.",
      zh: "请先检查系统时间。如果代理或杀毒软件会解密 TLS 流量，请在服务的环境变量 NODE_EXTRA_CA_CERTS 中指定其根证书。不要关闭证书校验。",
    },
    symptoms: {
      en: [
        "certificate errors on the office network",
        "the ssl handshake with the provider fails",
        "node does not trust our own root ca",
      ],
      zh: ["证书校验失败", "自签名证书不被信任", "SSL 握手失败"],
      de: ["Das Zertifikat wird nicht akzeptiert", "Zertifikatsfehler im Firmennetz"],
    },
    keywords: "tls, ssl, certificate, cert, 证书, 抓包, Zertifikat",
    errors: [
      "self-signed certificate",
      "unable to get local issuer certificate",
      "unable to verify the first certificate",
      "UNABLE_TO_VERIFY_LEAF_SIGNATURE",
      "certificate has expired",
      "CERT_HAS_EXPIRED",
      "ERR_TLS_CERT_ALTNAME_INVALID",
      "before secure TLS connection was established",
      "wrong version number",
    ],
  },
  {
    id: "provider-unreachable",
    category: "network",
    title: { en: "The provider cannot be reached", zh: "无法连接服务商" },
    advice: {
      en: "`clawmend check` finds the layer that fails: DNS, proxy, TCP or TLS. Check the firewall, and whether this network needs a proxy. A model elsewhere, added with `openclaw models fallbacks add <model>`, keeps turns going.",
      zh: "`clawmend check` 会找出失败的环节：DNS、代理、TCP 或 TLS。请检查防火墙，以及当前网络是否需要代理。用 `openclaw models fallbacks add <model>` 添加其他服务商的模型，可让对话不中断。",
    },
    symptoms: {
      en: [
        "connections to the model api time out",
        "the bot has no internet access",
        "the firewall blocks outbound traffic",
        "telegram's servers cannot be reached from this host",
        "it works on my phone's hotspot but not on this network",
      ],
      zh: ["连不上模型接口，连接超时", "国内服务器访问不了国外的 API", "网络不通，请求发不出去", "防火墙拦了出站连接"],
      de: [
        "Der Anbieter ist nicht erreichbar",
        "Zeitüberschreitung beim Verbindungsaufbau",
        "Der Bot kommt nicht ins Internet",
      ],
    },
    keywords: "网络, 连接失败, firewall, unreachable, 防火墙, 不通",
    errors: [
      "ETIMEDOUT",
      "ENETUNREACH",
      "EHOSTUNREACH",
      "UND_ERR_CONNECT_TIMEOUT",
      "Connect Timeout Error",
      "network connection error",
      "Network request for",
      "No route to host",
      "fetch failed",
      "Connection error",
    ],
  },
  {
    id: "network-local-model",
    category: "network",
    title: { en: "A model server on your own network cannot be reached", zh: "连不上本地或局域网的模型服务" },
    advice: {
      en: "Check that it runs, and listens on an address that the gateway can reach. In a container, localhost is the container itself: use host.docker.internal or the host's address in `baseUrl`.",
      zh: "请确认它在运行，并且监听在网关能访问的地址上。容器里的 localhost 是容器自身：`baseUrl` 应使用 host.docker.internal 或宿主机地址。",
    },
    symptoms: {
      en: [
        "the container cannot reach ollama on the host",
        "my model server on the lan refuses the connection",
        "wsl cannot connect to lm studio on windows",
      ],
      zh: ["容器里访问不到宿主机的 ollama", "局域网另一台机器上的模型连不上"],
      de: ["Aus dem Container ist Ollama auf dem Host nicht erreichbar"],
    },
    keywords: "ollama, lm studio, vllm, 宿主机",
    errors: ["ECONNREFUSED"],
  },
  {
    id: "network-ipv6",
    category: "network",
    title: { en: "IPv6 is tried, and does not work", zh: "IPv6 不通" },
    advice: {
      en: "Repair or turn off IPv6 on the host, or put NODE_OPTIONS=--dns-result-order=ipv4first in the service's environment. Telegram has `channels.telegram.network.autoSelectFamily`.",
      zh: "请修复或关闭本机的 IPv6，或在服务的环境变量中设置 NODE_OPTIONS=--dns-result-order=ipv4first。Telegram 还可设置 `channels.telegram.network.autoSelectFamily`。",
    },
    symptoms: {
      en: ["requests hang because ipv6 has no route", "it works only when I force ipv4"],
      zh: ["优先走 IPv6 导致超时", "强制 IPv4 才能通"],
      de: ["Über IPv6 kommt keine Verbindung zustande"],
    },
    keywords: "ipv6, ipv4",
    errors: [],
  },
  {
    id: "network-address-blocked",
    category: "network",
    title: { en: "OpenClaw blocks an address as private", zh: "OpenClaw 把地址当作内网地址拦截" },
    advice: {
      en: "A proxy in fake-IP mode answers every name with 198.18.x.x. Switch it to real addresses, or set `tools.web.fetch.ssrfPolicy.allowRfc2544BenchmarkRange`. A provider that you trust can have `request.allowPrivateNetwork`.",
      zh: "代理的 fake-IP 模式会把所有域名解析成 198.18.x.x。请改用真实 IP 模式，或设置 `tools.web.fetch.ssrfPolicy.allowRfc2544BenchmarkRange`。对可信的服务商，可设置 `request.allowPrivateNetwork`。",
    },
    symptoms: {
      en: ["the ssrf guard blocks every web page", "fake ip mode makes public sites look internal"],
      zh: ["fake-ip 模式下网页抓取全被拦截", "公网网址被当成内网地址"],
      de: ["Öffentliche Adressen werden als privat blockiert"],
    },
    keywords: "ssrf, fake-ip, 198.18, tun",
    errors: ["resolves to private/internal", "blocked URL fetch", "SsrFBlockedError", "Blocked hostname or private"],
  },
  {
    id: "network-drops",
    category: "network",
    title: { en: "Connections keep dropping", zh: "连接频繁中断" },
    advice: {
      en: "A router, VPN or proxy may be closing idle connections. Try another route, and watch `openclaw channels status --probe`. If a channel does not reconnect, run `openclaw gateway restart`.",
      zh: "路由器、VPN 或代理可能会切断空闲连接。请换一条线路试试，并观察 `openclaw channels status --probe`。渠道没有自动重连时，请运行 `openclaw gateway restart`。",
    },
    symptoms: {
      en: [
        "the connection is reset in the middle of a stream",
        "long polling stalls after the wifi drops",
        "the websocket to discord keeps disconnecting on a flaky line",
      ],
      zh: ["连接总是被重置", "断网恢复以后长连接没有重连", "网络不稳定，频繁掉线"],
      de: ["Die Verbindung bricht ständig ab", "Nach einem WLAN-Ausfall verbindet er sich nicht neu"],
    },
    keywords: "drops, disconnects, reconnect, reset, polling, 掉线, 断开, 重连",
    errors: [
      "ECONNRESET",
      "socket hang up",
      "other side closed",
      "Polling stall detected",
      "Opening handshake has timed out",
      "UND_ERR_SOCKET",
    ],
  },
  {
    id: "network-inbound",
    category: "network",
    title: { en: "The gateway cannot be reached from outside", zh: "无法从外部访问网关" },
    advice: {
      en: "It listens on loopback by default. Use an SSH tunnel or Tailscale, or set `gateway.bind` together with `gateway.auth`. A reverse proxy must pass WebSockets on, and be in `gateway.trustedProxies`.",
      zh: "网关默认只监听本机。请使用 SSH 隧道或 Tailscale，或同时设置 `gateway.bind` 和 `gateway.auth`。反向代理必须转发 WebSocket，并列在 `gateway.trustedProxies` 中。",
    },
    symptoms: {
      en: [
        "the dashboard opens locally but not from another computer",
        "webhooks do not get through the tunnel or reverse proxy",
      ],
      zh: ["本机能打开，局域网其他电脑访问不了", "内网穿透以后回调进不来"],
      de: ["Von einem anderen Rechner im Netzwerk ist das Gateway nicht erreichbar"],
    },
    keywords: "nginx, tunnel, tailscale, webhook, reverse proxy, 反代, 穿透",
    errors: ["Proxy headers detected from untrusted address"],
  },
];
