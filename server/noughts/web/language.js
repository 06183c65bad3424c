// The page's language. The node puts that language's `catalogue` in front of the script, and writes its tag in the page.
//
// Messages are found by reading the source, so each is a plain string. A comment for translators goes with the next call.

/** @typedef {Record<string, string | number>} Blanks */

const MESSAGES = typeof catalogue === "undefined" ? {} : catalogue;

export const LANGUAGE = globalThis.document?.documentElement.lang ?? "en";

/** The locale for `Intl`. The English is British, and every language has the digits that cells and codes have. */
export const LOCALE = new Intl.Locale(LANGUAGE === "en" ? "en-GB" : LANGUAGE, { numberingSystem: "latn" }).toString();

const PLURALS = new Intl.PluralRules(LOCALE);
const NUMBERS = new Intl.NumberFormat(LOCALE, { useGrouping: false });

/** @param {string | number} value */
export const asText = (value) => (typeof value === "number" ? NUMBERS.format(value) : value);

/** A blank that is not given stays, to be filled later. @param {string} message @param {Blanks} blanks */
const filled = (message, blanks) => message.replace(/\{(\w+)\}/g, (blank, name) => asText(blanks[name] ?? blank));

/** @param {string} message @param {Blanks} blanks */
export const t = (message, blanks = {}) => filled(String(MESSAGES[message] ?? message), blanks);

/** Translates English that has two senses. @param {string} context @param {string} message @param {Blanks} blanks */
export const tc = (context, message, blanks = {}) =>
  filled(String(MESSAGES[`${context}\u0004${message}`] ?? message), blanks);

/**
 * The form that suits `count`, which is also a blank.
 * @param {string} one @param {string} other @param {number} count @param {Blanks} blanks
 */
export function tn(one, other, count, blanks = {}) {
  const forms = /** @type {Record<string, string>} */ (MESSAGES[one] ?? { one, other });
  return filled(forms[PLURALS.select(count)] ?? forms.other, { count, ...blanks });
}

/** Whole sentences, one after another. A Chinese full stop has its own space. @param {(string | false | 0 | null | undefined)[]} each */
export const sentences = (...each) =>
  each
    .filter(Boolean)
    .join(" ")
    .replace(/([。！？]) /g, "$1");
