/** What says that a text is about OpenClaw: its own names, and the things around it. */
export const OURS = {
  name: `openclaw, open claw, clawdbot, moltbot, clawmend, clawhub, claw, gateway, control ui, subagent, sub-agent,
    18789, memory search,
    龙虾, 网关, 智能体, 子代理,
    Unteragent`,
  neighbour: `bot, assistant, agent, model, llm, provider, telegram, discord, whatsapp, slack, feishu, lark,
    imessage, channel, tui, webchat, dashboard, onboard, doctor, skill, plugin, cron, heartbeat, workspace, session,
    ollama, anthropic, claude, openai, codex, gemini, openrouter, deepseek, api key, embedding, conversation, chat,
    reply, answer, prompt, token, minimax, kimi, qwen, glm, gpt, copilot, wechat, qq, signal, matrix, other apps,
    another app, other software, memory index, memory file,
    机器人, 助手, 模型, 飞书, 钉钉, 企业微信, 渠道, 插件, 会话, 记忆, 技能, 对话, 回复, 聊天, 微信, 百炼, 智谱, 千问,
    控制台, 别的软件, 其他软件, 代理软件, 杀毒软件,
    Assistent, Anbieter, Sitzung, Gedächtnis, Antwort, Unterhaltung`,
};

/** What says that a text is no fault of OpenClaw's. */
export const NOT_OURS = {
  /** A request for a feature, which may well say what does not work today. */
  wish: `feature request, please add, add support, add an option, would be nice, would be great, would love,
    功能请求, 功能建议, 希望增加, 希望支持, 建议增加,
    wäre schön, wäre toll, Funktionswunsch`,
  /** Small talk, which a complaint may also begin or end with. */
  courtesy: `thanks, thank you, hello, good morning, love, awesome, great job, works great, works fine, all good,
    feature, recommend, suggestion, can you, could you, nice, great,
    谢谢, 感谢, 你好, 早上好, 好用, 一切正常, 希望, 建议, 推荐, 教程,
    danke, hallo, guten Morgen, super`,
  /** A question, or a task for the assistant. */
  question: `how do i, how can i, how to, how does, how much, how many, is it possible, is there a way, what is,
    what are, which model, where can i, where do i, where is, can i use, does it support, does openclaw, do you,
    would like, i wish, proposal, roadmap, difference between, tell me a, write me, write a, translate, remind me,
    joke, poem, would be cool, which is, should i, any tips, does the, does it, can openclaw, can it, can the,
    如何, 怎么配置, 怎么设置, 怎么用, 怎么安装, 怎么接入, 怎么把, 怎么让, 怎样, 能不能, 能否, 可不可以, 是否支持,
    支持吗, 可以吗, 是什么, 什么是, 什么时候, 哪个, 哪里, 区别, 帮我写, 帮我查, 帮我订, 翻译, 笑话, 多少钱, 想问,
    请问可以, 吃什么, 怎么样, 怎么办理, 支不支持,
    wie kann ich, wie richte, wie installiere, wie geht, wie viel, wie wird, was ist, was kostet, welches Modell,
    gibt es, kann man, kannst du, wünsche, Vorschlag, empfehlen, Unterschied, Witz, schreib mir, wie verbinde,
    wie nutze, lohnt sich, unterstützt, kann OpenClaw`,
  /** One of our words, in another sense. Each hides the word that lies within it. */
  homonym: `payment gateway, default gateway, api gateway, nat gateway, vpn gateway, sms gateway, mail gateway,
    zigbee gateway, travel agent, estate agent, insurance agent, support agent, booking agent, ssh agent, gpg agent,
    google assistant, voice assistant, shop assistant, robot vacuum, internet provider, phone provider, tv channel,
    model train, memory card, memory stick, memory foam, credit card, prepaid,
    支付网关, 默认网关, 智能网关, 微信支付, 微信转账, 微信红包, 房产代理, 保险代理, 招商代理, 代理商, 代理律师,
    扫地机器人, 语音助手, 手机助手, 内存卡,
    Zahlungsgateway, Standardgateway, Versicherungsagent, Reisebüro, Makler, Sprachassistent, Stromanbieter,
    Mobilfunkanbieter, Internetanbieter, Speicherkarte, Prepaidkarte, Kreditkarte`,
  /** People forget, fall silent and run out of money too. */
  person: `i forget, i keep forgetting, i always forget, my mother, my father, my mum, my mom, my dad, my brother,
    my sister, my wife, my husband, my son, my daughter, my boss, my landlord, grandpa, neighbour, neighbor,
    爷爷, 奶奶, 外公, 外婆, 爸爸, 妈妈, 我爸, 我妈, 孩子, 老人, 房东, 邻居, 我老忘, 我记性, 我记忆力, 我的记忆力,
    ich vergesse, mein Vater, meine Mutter, meine Oma, mein Opa, meine Frau, mein Mann, Nachbar, Vermieter`,
  /** Other programs and things, which are to blame unless the text names ours too. */
  subject: `website, web site, site, web page, homepage, forum, blog, wiki page, discussion board, shop, cart,
    checkout, customer, invoice, payment page, bank, spreadsheet, excel, word document, powerpoint, outlook, zoom,
    photoshop, printer, scanner, keyboard, mouse, battery, bluetooth, headphones, tv, car, washing machine,
    dishwasher, fridge, game, steam, minecraft, spotify, netflix, youtube, video player, playlist, wordpress,
    nextcloud, jellyfin, plex, home assistant, grafana, jenkins, gitlab, jira, postgres, postgresql, mysql, mongodb,
    redis, elasticsearch, kafka, django, flask, rails, laravel, tomcat, vue, angular, webpack, vite, next.js, gradle,
    maven, cargo, pip, pandas, pytorch, tensorflow, java, php, xcode, android studio, vs code, vscode, intellij,
    unity, blender, firefox, thunderbird, css, button, unit test, git push, merge conflict, our app, my app, the app,
    login page, sign-up, weather, flight, hotel, dinner, lunch, dog, grandma, my password, application, mobile app,
    android app, ios app, software, page, portal, store, gallery, editor, player, calendar app, email client,
    mail server, intranet, crm, erp, cms, admin panel, form, upload, users report, our users, our server,
    company server, ci pipeline, github actions, terraform, ansible, apache, samba, calibre, immich, sonarr, plesk,
    cpanel, python script, rust, golang, flutter, swift, sql server, windows update, bios, gpu driver, firmware,
    laptop fan, thermostat, vacuum, map app, notes app, music app, web app, desktop application, driver, sdk build,
    arduino, esp32, webcam, xbox, playstation, nintendo, fortnite, roblox, valorant, league of legends, battle.net,
    emulator, torrent, qbittorrent, kodi, vlc, obs, ffmpeg, libreoffice, dropbox, google drive, icloud, instagram,
    tiktok, facebook, gnome, kde, virtualbox, vmware, openclash, conda, jupyter, matlab, latex, a comment,
    comments section, Seite, react project, react app, session cookie, my phone has, ssh: connect to host,
    my nginx, siri, alexa,
    网站, 官网, 论坛, 博客, 评论, 商城, 购物车, 订单, 支付, 银行, 表格, 打印机, 显示器, 键盘, 鼠标, 电池, 蓝牙, 耳机,
    电视, 相机, 汽车, 洗衣机, 冰箱, 空调, 游戏, 播放, 小程序, 淘宝, 抖音, 网盘, 按钮, 样式, 天气, 外卖, 快递, 机票,
    酒店, 晚饭, 菜谱, 蓝屏, 后台管理, 管理后台, 管理系统, 应用程序, 软件, 登录页, 注册, 验证码, 首页, 相册, 音乐,
    视频网站, 编辑器, 邮箱, 教务, 考勤, 报销, 宝塔, 固件, 驱动, 前端页面, 国服, 外服, 网游, 手游, 联机, 原神,
    英雄联盟, 王者荣耀, 战网, 模拟器, 哔哩哔哩, 爱奇艺, 网易云, 京东, 支付宝, 微博, 知乎, 显卡, 投屏, 机顶盒, 直播,
    信用卡, 银行卡, 公交卡, 饭卡, 话费, 电费, 水费, 房租, 合同, 门锁, 门铃, 音箱, 手表, 热水器, 微波炉, 电饭煲, 电梯,
    Webseite, Kommentar, Warenkorb, Bestellung, Rechnung, Tabelle, Drucker, Bildschirm, Tastatur, Maus, Akku,
    Kopfhörer, Fernseher, Kamera, mein Auto, Waschmaschine, Kühlschrank, Heizung, Spiel, die App, Wetter, Rezept,
    Zug, Bahn, Urlaub, Anwendung, Foren, Formular, Kalender-App, Onlinebanking, Steuer, Vorlesung, Treiber`,
};

/** Any web server says these, so they name no gateway of ours. */
export const NEUTRAL = "bad gateway, 504 gateway";

/** How a sentence begins that says what is at fault: "my kettle", "the oven keeps", "Lightroom crashes". */
export const TOPIC = {
  owners: "my, our, mein, meine, unser, unsere",
  articles: "the, der, die, das",
  verbs: `is, isn't, has, keeps, says, shows, fails, crashes, freezes, hangs, stops, stopped, won't, doesn't, can't,
    cannot, uses, eats, asks, refuses, returns, runs, gives, throws, loses, lost,
    ist, hat, zeigt, meldet, stürzt, startet, hängt, fragt, bleibt, verweigert, verliert, friert, lässt`,
  /** These stand for no other thing. */
  blanks: `it, this, that, he, she, everything, nothing, something, anything, each, every, which, what, who, there, now,
    still, sometimes, suddenly, always, then, thing, setup, instance, box, vps, es, er, sie, alles, nichts, etwas, jetzt`,
  /** OpenClaw may run on or be reached from these, so they are to blame only as the topic. */
  hosts: `phone, laptop, tablet, router, browser, chrome, safari, edge, teams, docker desktop,
    手机, 平板, 路由器, 浏览器, 电脑开机, Handy, Fritzbox`,
};

/** What says that something is wrong, so that "how do I fix this error?" is no mere question. */
export const TROUBLE = `error, fail, failure, fix, crash, broken, stuck, hangs, cannot, can't, won't, doesn't, don't,
  didn't, isn't, not, no longer, never, nothing, stopped, invalid, denied, refused, rejected, missing, timeout,
  timed out, keeps, wrong, exceeded, expired, corrupt, dies, down, gone, lost, forgot, silent, empty, blank, slow,
  twice, ignores, unable, without, died, how do i stop, how can i stop, get rid of, why,
  错, 失败, 无法, 不了, 不上, 不到, 不来, 不开, 不动, 不住, 不回, 不足, 不行, 不通, 没反应, 崩, 挂, 卡, 坏, 超时,
  异常, 无效, 拒绝, 解决, 修复, 一直, 总是, 没, 不, 忘, 丢, 慢, 为什么, 怎么办, 怎么回事,
  Fehler, nicht, kein, fehlt, fehl, fehlgeschlagen, kaputt, stürzt, hängt, bricht, verweigert, ungültig, beheben,
  ständig, leer, weg, vergisst, tot, warum`;
