import type { Argument } from "../simple-command.ts";
import { grammarOf } from "./options.ts";

/** Every option that takes a value, as of curl 8.16, and the switches that matter here. */
export const CURL = grammarOf(`
  d|data= data-ascii= data-binary= data-raw= data-urlencode= json= F|form= form-string= T|upload-file= url= url-query=
  X|request= H|header= K|config= o|output= w|write-out= D|dump-header= stderr= retry= mail-rcpt= mail-from= variable=
  G|get I|head :|next L|location location-trusted follow f|fail fail-with-body i|include show-headers v|verbose s|silent
  S|show-error g|globoff O|remote-name remote-name-all Z|parallel V|version h|help M|manual
  abstract-unix-socket= alt-svc= aws-sigv4= cacert= capath= E|cert= cert-type= ciphers= connect-timeout= connect-to=
  C|continue-at= b|cookie= c|cookie-jar= create-file-mode= crlfile= curves= delegation= dns-interface= dns-ipv4-addr=
  dns-ipv6-addr= dns-servers= doh-url= ech= egd-file= engine= etag-compare= etag-save= expect100-timeout= ftp-account=
  ftp-alternative-to-user= ftp-method= P|ftp-port= ftp-ssl-ccc-mode= happy-eyeballs-timeout-ms= haproxy-clientip=
  hostpubmd5= hostpubsha256= hsts= interface= ip-tos= ipfs-gateway= keepalive-cnt= keepalive-time= key= key-type=
  knownhosts= krb= libcurl= limit-rate= local-port= login-options= mail-auth= max-filesize= max-redirs= m|max-time=
  netrc-file= noproxy= oauth2-bearer= output-dir= parallel-max= parallel-max-host= pass= pinnedpubkey= preproxy= proto=
  proto-default= proto-redir= x|proxy= proxy-cacert= proxy-capath= proxy-cert= proxy-cert-type= proxy-ciphers=
  proxy-crlfile= proxy-header= proxy-key= proxy-key-type= proxy-pass= proxy-pinnedpubkey= proxy-service-name=
  proxy-tls13-ciphers= proxy-tlsauthtype= proxy-tlspassword= proxy-tlsuser= U|proxy-user= proxy1.0= pubkey= Q|quote=
  random-file= r|range= rate= e|referer= request-target= resolve= retry-delay= retry-max-time= sasl-authzid=
  service-name= sigalgs= socks4= socks4a= socks5= socks5-gssapi-service= socks5-hostname= Y|speed-limit= y|speed-time=
  ssl-sessions= t|telnet-option= tftp-blksize= z|time-cond= tls-max= tls13-ciphers= tlsauthtype= tlspassword= tlsuser=
  trace= trace-ascii= trace-config= unix-socket= upload-flags= u|user= A|user-agent= vlan-priority=
`);

/** `--expand-data '{{x}}'` is `--data` with a value that curl fills in. */
export function withoutExpandPrefix(args: readonly Argument[]): Argument[] {
  const expands = (argument?: Argument) => argument?.text.startsWith("--expand-");
  return args.map((argument, at) => {
    if (expands(argument)) return { ...argument, text: argument.text.replace("expand-", "") };
    return expands(args[at - 1]) ? { text: argument.text.replaceAll("{{", "${{"), known: false } : argument;
  });
}
