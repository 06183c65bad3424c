// A table as CSV that a spreadsheet opens with its accents, and without running anything in it.
import { safely } from "../saved/records.js";

// A spreadsheet follows the computer's region, whatever the page's language. A browser may give an invalid tag.
const HAS_DECIMAL_COMMA =
  safely(() => (0.5).toLocaleString(navigator.languages[0], { numberingSystem: "latn" })) === "0,5";
const [POINT, SEPARATOR, OTHER_SEPARATOR] = HAS_DECIMAL_COMMA ? [",", ";", ","] : [".", ",", ";"];

// In a spreadsheet that expects the other separator, a cell also begins after that.
const FORMULA = new RegExp(`(^|${OTHER_SEPARATOR})(?=[\\s"]*[=+\\-@＝＋－＠])`, "g");

/** @param {string | number} value */
function cell(value) {
  if (typeof value === "number") return String(value).replace(".", POINT);
  return `"${value.replace(FORMULA, "$1'").replaceAll('"', '""')}"`;
}

/** A table as CSV. The byte order mark at its start tells Excel that it is UTF-8. @param {(string | number)[][]} rows */
export const csv = (rows) => `\ufeff${rows.map((row) => `${row.map(cell).join(SEPARATOR)}\r\n`).join("")}`;
