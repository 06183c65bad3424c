// A table as CSV that a spreadsheet opens with its accents, and without running anything in it.
import { LANGUAGE } from "../language.js";

// Regions differ: a Mexican spreadsheet has a decimal point, and a Spanish one a comma.
const REGIONAL = LANGUAGE !== "en" && navigator.languages.find((tag) => tag.split("-")[0] === LANGUAGE);
const HAS_DECIMAL_COMMA = (0.5).toLocaleString(REGIONAL || LANGUAGE, { numberingSystem: "latn" }) === "0,5";
const [POINT, SEPARATOR, OTHER_SEPARATOR] = HAS_DECIMAL_COMMA ? [",", ";", ","] : [".", ",", ";"];

// In a spreadsheet that expects the other separator, a cell also begins after that.
const FORMULA = new RegExp(`(^|${OTHER_SEPARATOR})(?=[\\s"]*[=+\\-@＝＋－＠])`, "g");

/** @param {string | number} value */
function cell(value) {
  if (typeof value === "number") return String(value).replace(".", POINT);
  return `"${value.replace(FORMULA, "$1'").replaceAll('"', '""')}"`;
}

/** The mark at its start tells Excel that it is UTF-8. @param {(string | number)[][]} rows */
export const csv = (rows) => `\ufeff${rows.map((row) => `${row.map(cell).join(SEPARATOR)}\r\n`).join("")}`;
