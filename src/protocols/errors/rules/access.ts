import { type Rule, statusIs } from "./rule.ts";

/** This key cannot reach this model from here. */
export const ACCESS_RULES: readonly Rule[] = [
  {
    // Gemini and Anthropic refuse a region with 400.
    name: "region",
    class: "auth",
    words: [
      /(?:location|region|country|territory) (?:is )?not supported|unsupported (?:countr|region|location)/,
      /not (?:available|supported|allowed) (?:in|from) (?:your|this|the current) (?:region|country|location)|地区.{0,6}不(?:支持|可用)/,
    ],
  },
  {
    // Gemini and xAI refuse a key with 400, MiniMax and Baidu with 200, gateways with 500.
    name: "bad_key",
    class: "auth",
    words: [
      /(?:invalid|incorrect|missing|wrong|expired|no) (?:x |[a-z]{1,10} )?api ?key|invalid (?:access|auth|bearer|security) token/,
      /(?:api ?key|credentials?|(?:access|auth|oauth|security) token).{0,30}(?:invalid|not valid|expired|revoked|disabled|missing|not found|leaked|incorrect|required)/,
      /authentication (?:error|fail)|unauthenticated|invalid (?:authentication|grant|credentials)|token (?:has |is )?expired|login fail|no auth error|auth failure/,
      /(?:unable|failed) to authenticate(?! request with)|certification failed|无法进行身份验证|token ?非法/,
      /(?:令牌|密钥|api ?key).{0,6}(?:无效|过期|错误|不可用|禁用)|无效的?(?:令牌|密钥| ?api ?key)|(?:认证|鉴权|身份验证)失败/,
    ],
    // MiniMax and Zhipu; iFlytek.
    codes: [1004, 2049, 11200],
    unless: /(?:auth\w{0,10}|token) (?:service|server|backend).{0,20}(?:unavailable|error|timeout)/,
  },
  {
    // Zhipu locks an account with 429; Anthropic disables one with 400.
    name: "account_barred",
    class: "auth",
    words: [
      /(?:account|organization|workspace|project|user).{0,30}(?:disabled|suspended|deactivated|banned|locked|been restricted|not active|inactive|must be verified)/,
      /deactivated workspace|access (?:was )?terminated|only (?:authorized|available) for (?:use|coding)|real name|bind your/,
      /账[户号].{0,12}(?:锁定|封禁|禁用|冻结|停用|不存在|非活动|异常)|用户已被封禁|实名/,
    ],
    codes: [1110, 1111, 1112, 1121],
  },
  {
    // The key is good, but its plan or its permissions leave this model out.
    name: "model_not_allowed",
    class: "auth",
    words: [
      /(?:not|n't) have (?:access|permission)|not (?:allowed|authorized) to (?:access|use|perform|invoke)|no (?:access|permission) to/,
      /(?:plan|subscription|tier).{0,20}not (?:yet )?(?:support|include)|(?:requires?|only available).{0,20}(?:subscription|paid)|unpurchased/,
      /not (?:yet )?(?:available|supported).{0,40}(?:subscription|your plan|account)|operation not allowed/,
      /model not open|not activated|terms (?:acceptance|required)|use case details|无权|没有权限|权限不足|未(?:开[通放]|订购)/,
    ],
    // Zhipu; MiniMax.
    codes: [1220, 1311, 2061],
  },
  {
    // A reseller's 503 for a model that the key's group does not carry.
    name: "no_route",
    class: "model_unavailable",
    words: [
      /no available channel|no (?:allowed providers|provider supported|endpoints (?:found|available))|no healthy deployments|unknown provider|meets your routing/,
      /provider not provided|no auth available|no (?:active |valid )?credentials|model price|无可用的?渠道|可用渠道不存在|(?:倍率|价格)未配置|\bgroup.{0,30}not (?:exist|found)/,
    ],
  },
  {
    // Often a 400. "Model X does not support Y" is about a parameter and is left to later rules.
    name: "unknown_model",
    class: "model_unavailable",
    words: [
      /\bmodels?\b.{0,80}(?:not found|not exist|n't exist|not registered|decommissioned|discontinued|retired|end of life|no longer (?:available|supported))/,
      /(?:unknown|invalid|unsupported|not supported|no such|not a valid|unavailable|not found the) model\b(?! (?:output|response|param))/,
      /(?:^|the |requested |this )model (?:\S{1,60} ){0,4}(?:is |has been )?(?:not supported|not available|deprecated|disabled|deactivated)(?! with)/m,
      /model (?:identifier|name|id) is invalid|supported (?:api )?model names|deployment not found|closed endpoint|endpoint is paused|unexpected model name|on demand throughput|non serverless/,
      /模型.{0,40}(?:不存在|已下线|已停用|未找到)|不支持的模型|不支持该模型|无效的?模型|不支持.{0,4}(?:请求|所选)的?模型/,
    ],
    // Zhipu; SiliconFlow.
    codes: [1211, 1221, 1222, 20012],
    unless: /temporarily (?:disabled|not)|at the moment|right now|not available.{0,30}try again/,
  },
  {
    // A local server's 500 that recurs until the model or the machine changes.
    name: "cannot_load",
    class: "model_unavailable",
    words: [
      /requires more (?:system|gpu) memory|(?:unable|failed) to load (?:the )?(?:model|runner)|model failed to load|error loading model|no models? loaded/,
      /(?:runner|llama server) process (?:has terminated|no longer running)|unable to allocate|cuda ?malloc failed|memory layout cannot/,
      /insufficient system resources|(?:unknown|unsupported) (?:model )?architecture|not supported by your version|too large (?:for this|to be loaded)/,
    ],
  },
  {
    // Whatever else it says, a 401 does not pass with time.
    name: "status_unauthorized",
    class: "auth",
    when: statusIs(401, 407),
  },
];
