import type { Decimal } from "./decimal.ts";
import { anyOf, byWord } from "./patterns.ts";

export interface Unit {
  /** One that begins another is the vaguer of the two: `$` may be `$US`. */
  dimension: string;
  /** In the dimension's base unit. */
  factor: Decimal;
  money: boolean;
}

const money = (dimension: string, factor = "1"): Unit => ({ dimension, factor, money: true });
const measure = (dimension: string, factor = "1"): Unit => ({ dimension, factor, money: false });

export const PERCENT = measure("%");
export const YUAN = money("¥");

/** These stand before or after a number. */
export const CURRENCIES = byWord([
  ["$", money("$")],
  ["us$,usd", money("$US")],
  ["hk$,hkd,港币", money("$HK")],
  ["a$,au$,aud", money("$AU")],
  ["c$,ca$,cad", money("$CA")],
  ["s$,sgd", money("$SG")],
  ["nt$,twd", money("$TW")],
  ["¥", YUAN],
  ["cn¥,cny,rmb,人民币", money("¥CN")],
  ["jp¥,jpy", money("¥JP")],
  ["€,eur", money("€")],
  ["£,gbp", money("£")],
  ["₹,inr,rs,rs.", money("₹")],
  ["₩,krw", money("₩")],
  ["₽,rub", money("₽")],
  ["₫,vnd", money("₫")],
  ["r$,brl", money("BRL")],
  ["rp,idr", money("IDR")],
  ["zł,pln", money("PLN")],
  ["kr,sek,nok,dkk", money("kr")],
  ["chf", money("CHF")],
]);

/** Where these are spent, 1.234 is over a thousand. */
export const COMMA_CURRENCIES = new Set(["€", "₽", "₫", "BRL", "IDR", "PLN", "kr"]);

/** Words with two meanings (pound, m, 分) are left out: a number without a unit agrees with any. */
export const UNITS = new Map([
  ...CURRENCIES,
  ...byWord([
    ["dollar,dollars", money("$")],
    ["us dollars,美元,美金", money("$US")],
    ["港元", money("$HK")],
    ["元,圆,块,块钱", YUAN],
    ["角,毛", money("¥", "0.1")],
    ["yuan,元人民币", money("¥CN")],
    ["yen,日元", money("¥JP")],
    ["euro,euros,欧元", money("€")],
    ["英镑", money("£")],
    ["%,percent,per cent,pct", PERCENT],
    ["‰", measure("%", "0.1")],
    ["bps,basis points,个基点", measure("%", "0.01")],
    ["ms,millisecond,milliseconds,毫秒", measure("time", "0.001")],
    ["sec,secs,second,seconds,秒", measure("time")],
    ["min,mins,minute,minutes,分钟", measure("time", "60")],
    ["h,hr,hrs,hour,hours,小时,个小时,个钟头", measure("time", "3600")],
    ["day,days,天", measure("time", "86400")],
    ["week,weeks,周,星期,个星期", measure("time", "604800")],
    ["month,months,个月", measure("months")],
    ["year,years,年,周年", measure("months", "12")],
    ["mg,毫克", measure("mass", "0.001")],
    ["g,gram,grams,克", measure("mass")],
    ["斤", measure("mass", "500")],
    ["kg,kilogram,kilograms,公斤,千克", measure("mass", "1000")],
    ["tonne,tonnes,吨", measure("mass", "1000000")],
    ["lb,lbs,磅", measure("pounds")],
    ["mm,毫米", measure("length", "0.001")],
    ["cm,厘米", measure("length", "0.01")],
    ["meter,meters,metre,metres,米", measure("length")],
    ["km,kilometers,kilometres,公里,千米", measure("length", "1000")],
    ["mile,miles,英里", measure("miles")],
    ["ml,毫升", measure("volume", "0.001")],
    ["liter,liters,litre,litres,升", measure("volume")],
    ["kb", measure("data", "0.001")],
    ["mb", measure("data")],
    ["gb", measure("data", "1000")],
    ["tb", measure("data", "1000000")],
  ]),
]);

export const UNIT_AFTER = new RegExp(`[ -]?(${anyOf(UNITS.keys())})(?![a-z形度色星]|大楼)`, "iy");

export function areAlike(a: string, b: string): boolean {
  return a.startsWith(b) || b.startsWith(a);
}
